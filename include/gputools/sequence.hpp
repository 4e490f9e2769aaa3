#ifndef GPUTOOLS_SEQUENCE_HPP
#define GPUTOOLS_SEQUENCE_HPP

// What the calls of algorithm.hpp take: sequences, operators and orders.

#include <gputools/buffer.hpp>
#include <gputools/detail/algorithms/formula.hpp>
#include <gputools/detail/algorithms/kernels.hpp>
#include <gputools/detail/front/element_type.hpp>
#include <gputools/grid.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace gputools {

namespace detail::algorithms {

/// What a kernel can compute with.
template <class T>
concept Storable =
    Declared<T> || std::same_as<T, Half> || (scalar_of<T>() != Scalar::none && scalar_of<T>() != Scalar::f16);

}  // namespace detail::algorithms

/// Elements that are computed inside the kernel that reads them. It is copyable, and keeps alive what it reads.
template <detail::algorithms::Storable T>
class Sequence {
 public:
  using value_type = T;  ///< The type of an element.

  /// An unset handle. Using it is `invalid_argument`.
  Sequence() = default;

  /// How many elements it has; 0 if it is unset.
  [[nodiscard]] std::size_t size() const noexcept { return state_ != nullptr ? state_->size : 0; }

 private:
  friend struct detail::Access;
  explicit Sequence(std::shared_ptr<const detail::algorithms::Formula> state) noexcept : state_(std::move(state)) {}

  std::shared_ptr<const detail::algorithms::Formula> state_;
};

namespace detail::algorithms {

template <Storable T, class B>
Operand operand_of(const char* call, const Slice<T, B>& slice) {
  return {&element_type<T>, slice.size(), range_of(call, slice)};
}

template <class T>
Operand operand_of(const char* call, const Sequence<T>& sequence) {
  return {&element_type<T>, sequence.size(), {}, &require(call, Access::state(sequence), "sequence")};
}

template <class S>
concept AnySequence = requires(const S& sequence) { operand_of("", sequence); };

inline Argument argument_of(Argument::Kind kind, std::string_view name, const Operand& operand) {
  retain(operand.memory.block);
  BlockRef<AnyBackend> block(operand.memory.block);
  return {kind, std::string(name), {}, operand, std::move(block)};
}

}  // namespace detail::algorithms

/// An argument of an expression, an Operator or a Less, made by arg(), whole() or preamble().
using ExpressionArgument = detail::algorithms::Argument;

/// `name` stands for `value`. It is a kernel argument, so another value builds nothing.
template <detail::algorithms::Storable T>
[[nodiscard]] ExpressionArgument arg(std::string_view name, const T& value) {
  std::string bytes(static_cast<const char*>(static_cast<const void*>(std::addressof(value))), sizeof(T));
  return {ExpressionArgument::Kind::value, std::string(name), std::move(bytes), {&detail::element_type<T>}};
}

/// `name` stands for element `i` of a buffer, a slice or a Sequence.
template <detail::algorithms::AnySequence S>
[[nodiscard]] ExpressionArgument arg(std::string_view name, const S& sequence) {
  ExpressionArgument argument =
      argument_of(ExpressionArgument::Kind::element, name, detail::algorithms::operand_of("arg", sequence));
  if constexpr (std::same_as<S, Sequence<typename S::value_type>>) argument.formula = detail::Access::state(sequence);
  return argument;
}

/// `name` stands for a `global const` pointer to the first element of `buffer`. Accesses through it are not checked.
template <detail::algorithms::Storable T, class B>
[[nodiscard]] ExpressionArgument whole(std::string_view name, const Slice<T, B>& buffer) {
  return argument_of(ExpressionArgument::Kind::whole, name, detail::algorithms::operand_of("whole", buffer));
}

/// OpenCL C that comes before the expression, such as functions that it calls.
[[nodiscard]] inline ExpressionArgument preamble(std::string_view text) {
  return {ExpressionArgument::Kind::preamble, {}, std::string(text)};
}

/// A sequence whose element `i` is the OpenCL C expression `text`, cast to `T`. It is as long as the sequences among
/// its `arguments`. Throws `invalid_argument` if there is none, if their lengths disagree, or for a bad name.
template <class T, std::same_as<ExpressionArgument>... Arguments>
[[nodiscard]] Sequence<T> expression(std::string_view text, const Arguments&... arguments) {
  return detail::Access::make<Sequence<T>>(detail::algorithms::make_expression(std::nullopt, text, {arguments...}));
}

/// The same with `n` elements.
template <class T, std::integral Size, std::same_as<ExpressionArgument>... Arguments>
[[nodiscard]] Sequence<T> expression(Size n, std::string_view text, const Arguments&... arguments) {
  return detail::Access::make<Sequence<T>>(
      detail::algorithms::make_expression(detail::not_negative("the length of a sequence", n), text, {arguments...}));
}

namespace detail::algorithms {

template <class T, class Size>
Sequence<T> random_sequence(Size n, const char* text, std::uint64_t seed, std::uint64_t first) {
  return expression<T>(n, text, arg("seed", seed), arg("first", first), preamble(kernels::random));
}

}  // namespace detail::algorithms

/// `n` words of the Philox4x32-10 stream with the key `seed`, from word `first` on. They are the same on every device.
template <std::integral Size>
[[nodiscard]] Sequence<std::uint32_t> random_bits(Size n, std::uint64_t seed, std::uint64_t first = 0) {
  return detail::algorithms::random_sequence<std::uint32_t>(n, "gputools_bits(seed, first + i)", seed, first);
}

/// `n` numbers of an endless stream that is uniform in [0, 1), from number `first` on. A `float` is the top 24 bits of
/// a word of random_bits(), and a `double` the top 53 of two.
template <std::floating_point T, std::integral Size>
[[nodiscard]] Sequence<T> random_uniform(Size n, std::uint64_t seed, std::uint64_t first = 0) {
  const char* text = std::same_as<T, float> ? "gputools_float(gputools_bits(seed, first + i))"
                                            : "gputools_double(gputools_word_pair(seed, first + i))";
  return detail::algorithms::random_sequence<T>(n, text, seed, first);
}

/// The same with a normal distribution of mean 0 and variance 1. Devices agree within a few ulp.
template <std::floating_point T, std::integral Size>
[[nodiscard]] Sequence<T> random_normal(Size n, std::uint64_t seed, std::uint64_t first = 0) {
  const char* text =
      std::same_as<T, float> ? "gputools_normal_float(seed, first + i)" : "gputools_normal_double(seed, first + i)";
  return detail::algorithms::random_sequence<T>(n, text, seed, first);
}

/// The operator that gives the smaller of two numbers, and skips NaNs. Its identity is the largest number or infinity.
struct Minimum {};

/// The operator that gives the larger of two numbers, and skips NaNs. Its identity is the lowest number or -infinity.
struct Maximum {};

/// An operator of the caller's. It must be associative, and need not commute.
template <class T>
class Operator {
 public:
  /// An unset handle. Using it is `invalid_argument`.
  Operator() = default;

  /// `text` is an OpenCL C expression in `a` and `b`, which leaves any `a` or `b` as it is when the other is
  /// `identity`.
  template <std::same_as<ExpressionArgument>... Arguments>
  Operator(std::string_view text, const T& identity, const Arguments&... arguments)
      : state_(detail::algorithms::make_function("Operator", text, {arguments...}), identity) {}

 private:
  friend struct detail::Access;
  std::pair<std::shared_ptr<const detail::algorithms::Formula>, T> state_;
};

/// An order of the caller's. It must be a strict weak order, as for `std::sort`.
class Less {
 public:
  /// An unset handle. Using it is `invalid_argument`.
  Less() = default;

  /// `text` is an OpenCL C expression that tells whether `a` comes before `b`.
  template <std::same_as<ExpressionArgument>... Arguments>
  explicit Less(std::string_view text, const Arguments&... arguments)
      : state_(detail::algorithms::make_function("Less", text, {arguments...})) {}

 private:
  friend struct detail::Access;
  std::shared_ptr<const detail::algorithms::Formula> state_;
};

}  // namespace gputools

#endif
