#ifndef GPUTOOLS_DETAIL_RUNTIME_ENGINE_ARGUMENTS_HPP
#define GPUTOOLS_DETAIL_RUNTIME_ENGINE_ARGUMENTS_HPP

#include <gputools/backend/command.hpp>
#include <gputools/backend/signature.hpp>
#include <gputools/detail/compiler/text/abi.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/runtime/engine/argument_text.hpp>
#include <gputools/detail/runtime/engine/check.hpp>
#include <gputools/detail/runtime/engine/device_text.hpp>
#include <gputools/detail/runtime/engine/numbers.hpp>
#include <gputools/detail/runtime/engine/struct_match.hpp>
#include <gputools/detail/runtime/memory/block.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/sampler.hpp>
#include <gputools/settings.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace gputools::detail {

/// Checks a launch's arguments against the kernel's signature, and puts them in the form that back ends take. Each
/// queue has one, whose arrays are reused so that a launch allocates nothing.
class ArgumentBinder {
 public:
  /// A buffer or an image among the arguments.
  struct Touch {
    Range range;
    std::size_t index;
    bool writes;
  };

  explicit ArgumentBinder(const DeviceCore& device) : device_(device) { make_room(32); }

  /// Throws `invalid_argument`. The result is valid until the next call, and while `given` is.
  void bind(const backend::KernelSignature& kernel, const GivenArguments& given) {
    kernel_ = &kernel;
    count_ = given.size();
    if (count_ > arguments_.size()) make_room(count_);
    touched_ = 0;
    local_bytes_ = 0;
    kept_bytes_ = given.kept_bytes;
    index_ = 0;
    if (kernel.parameters_known && count_ != kernel.parameters.size()) return bind_with_textures(given);
    for (; index_ < count_; ++index_) {
      const Given& argument = given[index_];
      const Parameter& wanted = parameter(index_);
      if (argument.declared != nullptr) check_declared(argument, wanted);
      bind_one(argument, wanted);
    }
    check_overlaps();
  }

  [[nodiscard]] std::span<backend::Argument> arguments() noexcept { return {arguments_.data(), count_}; }
  [[nodiscard]] std::span<Touch> touches() noexcept { return {touches_.data(), touched_}; }
  [[nodiscard]] std::size_t local_bytes() const noexcept { return local_bytes_; }

 private:
  using Kind = backend::ParameterKind;
  using Parameter = backend::Parameter;

  /// A GPU's compiler refuses far less. A CPU's driver takes any size, and copies the value to a thread's stack.
  static constexpr std::size_t largest_value = std::size_t{1} << 20;

  void make_room(std::size_t count) {
    arguments_.resize(count);
    numbers_.resize(count);
    touches_.resize(count);
  }

  [[nodiscard]] const Parameter& parameter(std::size_t index) const noexcept {
    return kernel_->parameters_known ? kernel_->parameters[index] : unknown_;
  }

  /// Field by field: a whole Argument would pass through the stack, and the copy would stall on its narrow stores.
  void put(Kind kind, const void* data = nullptr, std::size_t size = 0, std::size_t offset = 0) noexcept {
    backend::Argument& argument = arguments_[index_];
    argument.kind = kind;
    argument.data = data;
    argument.size = size;
    argument.offset = offset;
  }

  [[gnu::always_inline]] void bind_one(const Given& given, const Parameter& wanted) {
    switch (given.kind) {
      case Given::Kind::number: return bind_number(given, wanted);
      case Given::Kind::value: return bind_value(given, wanted);
      case Given::Kind::null:
      case Given::Kind::buffer: return bind_buffer(given, wanted);
      case Given::Kind::local: return bind_local(given, wanted);
      case Given::Kind::image: return bind_image(given, wanted);
      case Given::Kind::sampler: break;
    }
    bind_sampler(given, wanted);
  }

  /// A declared struct still suits a pointer to numbers or to `void`, as any other does.
  [[gnu::noinline]] void check_declared(const Given& given, const Parameter& wanted) const {
    const bool by_value = given.kind == Given::Kind::value;
    if (wanted.kind != (by_value ? Kind::value : given.kind == Given::Kind::local ? Kind::local : Kind::buffer)) return;
    if (wanted.scalar != Scalar::none || wanted.size == 0) return;
    if (wanted.size != given.element_size) {
      refuse(given, {", which has ", given.element_size, " bytes where the kernel's struct has ", wanted.size});
    }
    if (const backend::Field* field = first_misplaced(*given.declared, wanted.fields)) {
      refuse(given, {", which does not match the kernel's member \"", field->name, "\", ", field->count, ' ',
                     backend::name_of(field->scalar), " at byte ", field->offset,
                     ". declaration_of gives a struct that does"});
    }
  }

  static bool has_size(const Parameter& wanted, std::size_t size) noexcept {
    return wanted.size == size || wanted.size == 0;
  }

  /// Numbers must agree in width and in being floating point. Anything else suits, and is suited by, all.
  static bool same_numbers(const Given& given, const Parameter& wanted) noexcept {
    return given.scalar == wanted.scalar || given.scalar == Scalar::none || wanted.scalar == Scalar::none ||
           (backend::size_of(given.scalar) == backend::size_of(wanted.scalar) &&
            backend::is_floating(given.scalar) == backend::is_floating(wanted.scalar));
  }

  /// Whether a parameter of CUDA C++ takes a number's bits as they are: an address for a pointer, an integer for
  /// another of its width, or 16 bits for a half.
  static bool takes_bits(const Given& given, const Parameter& wanted) noexcept {
    return wanted.kind == Kind::opaque &&
           (wanted.pointer ||
            (given.element_size == wanted.size && !backend::is_floating(given.scalar) && wanted.scalar <= Scalar::f16));
  }

  void put_word(Kind kind, std::uint64_t word, std::size_t size) noexcept {
    numbers_[index_] = word;
    put(kind, &numbers_[index_], size);
  }

  [[gnu::always_inline]] void bind_number(const Given& given, const Parameter& wanted) {
    if (wanted.kind <= Kind::value && wanted.scalar != Scalar::none && wanted.lanes == 1 &&
        !takes_bits(given, wanted)) {
      const auto word = convert_number(given.scalar, given.word, wanted.scalar);
      if (!word) {
        const bool fraction = backend::is_floating(given.scalar) && !backend::is_floating(wanted.scalar);
        refuse(given, {fraction ? ", which is not an integer type" : ", which does not fit"});
      }
      return put_word(Kind::value, *word, backend::size_of(wanted.scalar));
    }
    if (!has_size(wanted, given.element_size) ||
        (wanted.kind != Kind::opaque && (wanted.kind != Kind::value || wanted.lanes != 1))) {
      refuse(given);
    }
    if (wanted.pointer ? backend::is_floating(given.scalar) : !same_numbers(given, wanted)) note_mismatch(given);
    put_word(Kind::value, given.word, given.element_size);
  }

  void bind_value(const Given& given, const Parameter& wanted) {
    if (wanted.kind > Kind::value || !has_size(wanted, given.element_size)) refuse(given);
    if (!same_numbers(given, wanted)) wanted.kind == Kind::opaque ? note_mismatch(given) : refuse(given);
    if (given.element_size > largest_value) {
      refuse(given, {", but a value may have at most ", largest_value, " bytes: pass a buffer"});
    }
    put(Kind::value, given.bytes != nullptr ? given.bytes : kept_bytes_ + given.word, given.element_size);
  }

  [[gnu::always_inline]] void bind_buffer(const Given& given, const Parameter& wanted) {
    if (given.kind == Given::Kind::buffer) check_owner(given, "buffer");
    const bool same_type = wanted.kind == Kind::buffer && given.scalar == wanted.scalar && given.scalar != Scalar::none;
    if (!same_type) check_other_buffer(given, wanted);
    if (given.kind == Given::Kind::null || given.count == 0) return put(Kind::buffer);
    const Range range{given.block, static_cast<std::size_t>(given.word), given.count * given.element_size};
    // Where the parameter's type is unknown, the elements' own is the best guess.
    const std::size_t alignment =
        wanted.kind == Kind::opaque ? std::max(backend::size_of(given.scalar), wanted.alignment) : wanted.alignment;
    if ((address_of(range) & (alignment - 1)) != 0) {
      refuse(given, {" at byte ", range.offset, ", which is misaligned: that type needs a multiple of ", alignment});
    }
    touches_[touched_++] = {range, index_, !wanted.read_only};
    put(Kind::buffer, block_of(given.block).handle, range.size, range.offset);
  }

  [[gnu::noinline]] void check_other_buffer(const Given& given, const Parameter& wanted) {
    if (wanted.kind == Kind::opaque) return check_untranslated_buffer(given, wanted);
    if (wanted.kind != Kind::buffer || !same_numbers(given, wanted)) refuse(given);
    if (differs_in_size(given, wanted)) note_mismatch(given);
  }

  /// Any 8 bytes take a buffer's address, and integers serve as storage for anything.
  void check_untranslated_buffer(const Given& given, const Parameter& wanted) {
    if (!has_size(wanted, 8)) refuse(given);
    if (wanted.pointer ? same_numbers(given, wanted) : !backend::is_floating(wanted.scalar)) return;
    if (wanted.pointer && backend::is_floating(given.scalar) && backend::is_floating(wanted.scalar)) refuse(given);
    note_mismatch(given);
  }

  /// Whether the elements are structs of another size than the kernel's. Bytes are storage for anything.
  static bool differs_in_size(const Given& given, const Parameter& wanted) noexcept {
    return given.scalar == Scalar::none && wanted.scalar == Scalar::none && wanted.kind != Kind::opaque &&
           given.kind != Given::Kind::null && given.element_size != 1 && !has_size(wanted, given.element_size);
  }

  /// Refuses it under `check`. Else logs once for each kernel in turn, since a loop may launch one a million times.
  [[gnu::cold, gnu::noinline]] void note_mismatch(const Given& given) {
    const bool refuses = is_checking();
    if (std::exchange(last_noted_, kernel_) == kernel_ && !refuses) return;
    const Parameter& wanted = parameter(index_);
    const std::string size = wanted.kind == Kind::opaque ? "" : concat({" for a struct of ", wanted.size, " bytes"});
    if (refuses) refuse(given, {size});
    log({"kernel \"", kernel_->name, "\", ", place(index_), ": expected ", wanted_text(wanted), ", got ",
         given_text(given), size, ", which is passed as it is"});
  }

  [[gnu::noinline]] void bind_local(const Given& given, const Parameter& wanted) {
    if (wanted.kind == Kind::opaque ? wanted.size > 8 : wanted.kind != Kind::local || !same_numbers(given, wanted)) {
      refuse(given);
    }
    if (differs_in_size(given, wanted)) note_mismatch(given);
    if (given.count > device_.info.limits.local_memory / given.element_size) {
      refuse(given, {" of ", given.count, " elements, but the device has ", device_.info.limits.local_memory,
                     " bytes of local memory"});
    }
    const std::size_t alignment = std::max<std::size_t>(wanted.alignment, 16);
    const std::size_t offset = (local_bytes_ + alignment - 1) / alignment * alignment;
    const std::size_t size = std::max<std::size_t>(given.count, 1) * given.element_size;  // OpenCL refuses 0.
    local_bytes_ = offset + size;
    put(Kind::local, nullptr, size, offset);
  }

  [[nodiscard]] bool takes(const Parameter& wanted, Kind kind) const noexcept {
    return wanted.kind == kind || (wanted.kind == Kind::opaque && wanted.size == 0 && kernel_->opencl_c);
  }

  [[gnu::noinline]] void bind_image(const Given& given, const Parameter& wanted) {
    check_owner(given, "image");
    const Block& block = block_of(given.block);
    const Kind kind = block.image.kind();
    if (!takes(wanted, kind)) refuse(given, {takes_texture(wanted) ? ", which needs a Sampler after it" : ""});
    touches_[touched_++] = {{given.block, 0, block.capacity}, index_, !wanted.read_only};
    put(kind, block.handle);
  }

  [[nodiscard]] std::uint32_t sampler_bits(const Given& given) const {
    const bool normalized = (given.word & 1) != 0;
    const auto addressing = static_cast<Addressing>((given.word >> 8) & 255);
    const auto filter = static_cast<Filter>(given.word >> 16);
    if (addressing > Addressing::mirrored_repeat || filter > Filter::linear) refuse(given, {" with an unknown mode"});
    if (addressing >= Addressing::repeat && !normalized) {
      refuse(given, {" that repeats, which needs normalized coordinates"});
    }
    return (normalized ? abi::sampler_normalized : 0) |
           static_cast<std::uint32_t>(addressing) * abi::sampler_addressing_step |
           (filter == Filter::linear ? abi::sampler_linear : abi::sampler_nearest);
  }

  [[gnu::noinline]] void bind_sampler(const Given& given, const Parameter& wanted) {
    if (!takes(wanted, Kind::sampler)) refuse(given);
    put_word(Kind::sampler, sampler_bits(given), 4);
  }

  /// Whether it may be a `cudaTextureObject_t`, which is a 64-bit integer.
  [[nodiscard]] bool takes_texture(const Parameter& wanted) const noexcept {
    return !kernel_->opencl_c && wanted.size == 8 && !wanted.pointer && !backend::is_floating(wanted.scalar);
  }

  /// For a list that is not as long as the parameters. In CUDA C++, an image and the sampler after it fill one.
  [[gnu::noinline]] void bind_with_textures(const GivenArguments& given) {
    const std::size_t total = count_;
    const auto starts_pair = [&](std::size_t i) {
      return !kernel_->opencl_c && i + 1 < total && given[i].kind == Given::Kind::image &&
             given[i + 1].kind == Given::Kind::sampler;
    };
    for (std::size_t i = 0; i < total; ++i) count_ -= starts_pair(i) ? 1U : 0U;
    if (count_ != kernel_->parameters.size()) refuse_count();
    for (std::size_t i = 0; i < total; ++i, ++index_) {
      if (starts_pair(i)) {
        bind_texture(given[i], given[i + 1]);
        ++i;
      } else {
        bind_one(given[i], parameter(index_));
      }
    }
    check_overlaps();
  }

  void bind_texture(const Given& image, const Given& sampler) {
    check_owner(image, "image");
    const Block& block = block_of(image.block);
    const std::uint32_t bits = sampler_bits(sampler);
    if (!takes_texture(parameter(index_))) refuse(image, {" with a Sampler"});
    const Kind kind = block.image.kind();
    if (kind != Kind::image2d && kind != Kind::image3d)
      refuse(image, {", but a texture object needs a 2-D or 3-D image"});
    if ((bits & abi::sampler_linear) != 0 && !block.image.normalized && !backend::is_floating(block.image.scalar)) {
      refuse(image, {" with a linear filter, which needs floating-point or Normalized pixels"});
    }
    touches_[touched_++] = {{image.block, 0, block.capacity}, index_, false};
    put(kind, block.handle, 0, bits);
  }

  void check_owner(const Given& given, const char* what) const {
    if (given.block == nullptr || given.block->device != &device_) refuse_owner(given, what);
  }

  void check_overlaps() {
    for (std::size_t second = 1; second < touched_; ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        const Touch& a = touches_[first];
        const Touch& b = touches_[second];
        if (!(a.writes || b.writes) || !overlap(a.range, b.range)) continue;
        if (arguments_[a.index].kind == Kind::buffer && same_bytes(a.range, b.range)) continue;
        refuse_overlap(a.index, b.index);
      }
    }
  }

  [[nodiscard]] std::string place(std::size_t index) const {
    const std::string& name = parameter(index).name;
    return name.empty() ? concat({"argument ", index}) : concat({"argument ", index, " (", name, ')'});
  }

  [[noreturn, gnu::cold]] void refuse_because(Pieces reason) const {
    fail(ErrorCode::invalid_argument, {"kernel \"", kernel_->name, "\", ", place(index_), ": ", concat(reason)});
  }

  [[noreturn, gnu::cold, gnu::noinline]] void refuse_owner(const Given& given, const char* what) const {
    if (given.block == nullptr) refuse_because({"the ", what, " is unset or has been moved from"});
    refuse_because({foreign_text(what, *given.block->device, device_)});
  }

  [[noreturn, gnu::cold]] void refuse_overlap(std::size_t first, std::size_t second) {
    index_ = second;
    refuse_because({"it overlaps ", place(first), ", and one of them is writable"});
  }

  [[noreturn, gnu::cold]] void refuse(const Given& given, Pieces more = {}) const {
    const Parameter& wanted = parameter(index_);
    const bool sized = wanted.kind == Kind::value && !wanted.type.empty() && given.kind <= Given::Kind::value &&
                       (wanted.scalar == Scalar::none || given.scalar == Scalar::none);
    refuse_because({"expected ", wanted_text(wanted), sized ? concat({" (", wanted.size, " bytes)"}) : "", ", got ",
                    given_text(given), concat(more)});
  }

  [[noreturn, gnu::cold]] void refuse_count() const {
    std::string list;
    for (const Parameter& wanted : kernel_->parameters) {
      append(list, {list.empty() ? " (" : ", ", wanted_text(wanted), wanted.name.empty() ? "" : " ", wanted.name});
    }
    const std::size_t count = kernel_->parameters.size();
    fail(ErrorCode::invalid_argument,
         {"kernel \"", kernel_->name, "\": expected ", count, count == 1 ? " argument" : " arguments", list,
          count == 0 ? "" : ")", ", got ", count_});
  }

  const DeviceCore& device_;
  const Parameter unknown_{};
  const backend::KernelSignature* kernel_ = nullptr;
  const backend::KernelSignature* last_noted_ = nullptr;
  const std::byte* kept_bytes_ = nullptr;
  std::size_t count_ = 0;
  std::size_t index_ = 0;
  std::size_t touched_ = 0;
  std::size_t local_bytes_ = 0;
  List<backend::Argument> arguments_;
  List<std::uint64_t> numbers_;
  List<Touch> touches_;
};

}  // namespace gputools::detail

#endif
