#ifndef GPUTOOLS_DETAIL_FRONT_GIVEN_HPP
#define GPUTOOLS_DETAIL_FRONT_GIVEN_HPP

// Turns typed kernel arguments into Given, which the engine checks against the kernel's signature.

#include <gputools/buffer.hpp>
#include <gputools/detail/front/element.hpp>
#include <gputools/detail/front/element_type.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/support/small_vector.hpp>
#include <gputools/image.hpp>
#include <gputools/sampler.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

namespace gputools::detail {

/// Whether `T` stands for host memory, which would mean nothing on a device: a pointer, a view, an iterator or a
/// `reference_wrapper`. An aggregate with `begin()`, such as `std::array`, holds its elements.
template <class T>
concept RefersToHost = std::is_pointer_v<T> || std::is_member_pointer_v<T> || std::is_array_v<T> ||
                       (!std::is_aggregate_v<T> && requires(T& view) { view.begin(); }) ||
                       requires(T& iterator) { *++iterator; } || requires(T& wrapper) {
                         { wrapper.get() } -> std::same_as<typename T::type&>;
                       };

template <class T>
concept PlainValue = std::is_trivially_copyable_v<T> && !RefersToHost<T>;

template <class T>
constexpr Given given_as(Given::Kind kind, std::size_t count = 1, std::uint64_t word = 0,
                         BlockCore* block = nullptr) noexcept {
  const ElementType* declared = nullptr;
  if constexpr (Declared<T>) declared = &element_type<T>;
  return {kind, scalar_of<T>(), ComponentsOf<T>::count, sizeof(T), count, word, nullptr, block, declared};
}

template <class B, PlainValue T>
Given give(const T& value) noexcept {
  if constexpr (std::same_as<T, long double>) {
    return give<B>(static_cast<double>(value));
  } else if constexpr (std::same_as<T, std::byte>) {
    return give<B>(static_cast<std::uint8_t>(value));
  } else if constexpr (std::is_null_pointer_v<T>) {
    return given_as<void*>(Given::Kind::null);
  } else if constexpr (std::same_as<T, Sampler>) {
    return given_as<T>(Given::Kind::sampler, 1,
                       std::uint64_t{value.normalized} |
                           std::uint64_t{static_cast<std::uint8_t>(value.addressing)} << 8 |
                           std::uint64_t{static_cast<std::uint8_t>(value.filter)} << 16);
  } else if constexpr (scalar_of<T>() != Scalar::none && ComponentsOf<T>::count == 1) {
    Given number = given_as<T>(Given::Kind::number);
    std::memcpy(&number.word, &value, sizeof(T));
    return number;
  } else {
    Given other = given_as<T>(Given::Kind::value);
    other.bytes = std::addressof(value);
    return other;
  }
}

template <class B, class T>
Given give(const LocalBuffer<T>& local) noexcept {
  return given_as<T>(Given::Kind::local, local.size());
}

template <class B, class T>
Given give(const Slice<T, B>& slice) noexcept {
  const SliceState<B>& state = Access::state(slice);
  return given_as<T>(Given::Kind::buffer, slice.size(), state.offset, state.block.get());
}

template <class B, class T>
Given give(const Image<T, B>& image) noexcept {
  return given_as<T>(Given::Kind::image, image.size(), 0, Access::state(image).block.get());
}

/// What a kernel on back end `B` accepts.
template <class T, class B>
concept KernelArgument = requires(const T& argument) { give<B>(argument); };

/// Arguments that wait for a launch. It copies their values and keeps their memory alive.
template <class B>
class KeptArguments {
 public:
  KeptArguments() noexcept {}  // NOLINT(*-use-equals-default): that would zero the arrays.
  KeptArguments(const KeptArguments& other) : list_(other.list_), bytes_(other.bytes_) {
    for (const Given& given : list_.view()) retain(given.block);
  }
  KeptArguments(KeptArguments&&) noexcept = default;
  KeptArguments& operator=(KeptArguments other) noexcept {
    clear();
    list_ = std::move(other.list_);
    bytes_ = std::move(other.bytes_);
    return *this;
  }
  ~KeptArguments() { clear(); }

  void add(Given given) {
    if (given.bytes != nullptr) {
      given.word = bytes_.view().size();
      bytes_.append({static_cast<const std::byte*>(std::exchange(given.bytes, nullptr)), given.element_size});
    }
    list_.append({&given, 1});
    retain(given.block);
  }

  void clear() noexcept {
    for (const Given& given : list_.view()) release<B>(given.block);
    list_.clear();
    bytes_.clear();
  }

  [[nodiscard]] GivenArguments followed_by(std::span<const Given> direct) const noexcept {
    return {list_.view(), bytes_.view().data(), direct};
  }

 private:
  SmallVector<Given, 24> list_;
  SmallVector<std::byte, 256> bytes_;
};

}  // namespace gputools::detail

#endif
