#ifndef GPUTOOLS_EXAMPLES_NODE_LAUNCH_HPP
#define GPUTOOLS_EXAMPLES_NODE_LAUNCH_HPP

#include <gputools/core.hpp>

#include <napi.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "handle.hpp"

namespace addon {

inline std::size_t to_size(const Napi::Value& value) {
  return static_cast<std::size_t>(value.As<Napi::Number>().Int64Value());
}

inline std::string to_text(const Napi::Value& value) { return value.As<Napi::String>().Utf8Value(); }

/// The elements of a JavaScript array, each through `convert`.
template <typename Convert>
auto to_vector(const Napi::Value& value, const Convert& convert) {
  const auto array = value.As<Napi::Array>();
  std::vector<decltype(convert(value))> elements;
  for (std::uint32_t i = 0; i < array.Length(); ++i) elements.push_back(convert(array.Get(i)));
  return elements;
}

/// Calls `use(T{})`, where `T` is the element type of the typed array class called `type`.
template <typename Use>
auto with_element_type(const std::string& type, const Use& use) {
  if (type == "Int8Array") return use(std::int8_t{});
  if (type == "Int16Array") return use(std::int16_t{});
  if (type == "Uint16Array") return use(std::uint16_t{});
  if (type == "Int32Array") return use(std::int32_t{});
  if (type == "Uint32Array") return use(std::uint32_t{});
  if (type == "BigInt64Array") return use(std::int64_t{});
  if (type == "BigUint64Array") return use(std::uint64_t{});
  if (type == "Float32Array") return use(float{});
  if (type == "Float64Array") return use(double{});
  return use(std::uint8_t{});
}

/// A kernel launch, copied out of JavaScript so that another thread can queue it. lib/launch.js describes the input.
class Launch {
 public:
  Launch(const Napi::Value& name, const Napi::Object& grid, const Napi::Value& arguments)
      : name_(to_text(name)),
        grid_kind_(to_text(grid.Get("kind"))),
        extent_(to_vector(grid.Get("extent"), to_size)),
        group_(to_vector(grid.Get("group"), to_size)),
        arguments_(to_vector(arguments, to_argument)) {}

  /// Runs the kernel, and waits. The library checks the grid and the arguments.
  void run(const gputools::Program& program) const {
    const auto& parameters = program.signature(name_).parameters;
    program.run([&](gputools::Scope& gpu) {
      gputools::Kernel kernel = create_kernel(gpu);
      for (std::size_t i = 0; i < arguments_.size(); ++i) {
        arguments_[i](kernel, i < parameters.size() && gputools::backend::is_floating(parameters[i].scalar));
      }
      kernel.run();
    });
  }

 private:
  using Argument = std::function<void(gputools::Kernel& kernel, bool is_floating)>;

  template <typename T>
  static Argument passing(T value) {
    return [held = std::move(value)](gputools::Kernel& kernel, bool /*is_floating*/) { kernel.arg(held); };
  }

  // JavaScript has one type for 3 and 3.0, so the parameter decides which is meant.
  static Argument number_argument(double number) {
    return [number](gputools::Kernel& kernel, bool is_floating) {
      if (is_floating || std::trunc(number) != number || number < -0x1p63 || number >= 0x1p64) {
        kernel.arg(number);
      } else if (number < 0x1p63) {
        kernel.arg(static_cast<std::int64_t>(number));
      } else {
        kernel.arg(static_cast<std::uint64_t>(number));
      }
    };
  }

  static Argument bigint_argument(const Napi::BigInt& number) {
    bool fits_signed = false;
    const std::int64_t value = number.Int64Value(&fits_signed);
    return fits_signed ? passing(value) : passing(number.Uint64Value(&fits_signed));
  }

  static Argument to_argument(const Napi::Value& value) {
    if (value.IsNull()) return passing(nullptr);
    if (value.IsBoolean()) return passing(value.As<Napi::Boolean>().Value());
    if (value.IsNumber()) return number_argument(value.As<Napi::Number>().DoubleValue());
    if (value.IsBigInt()) return bigint_argument(value.As<Napi::BigInt>());
    const auto object = value.As<Napi::Object>();
    return with_element_type(to_text(object.Get("type")), [&]<typename T>(T /*element*/) {
      if (object.Has("handle")) return passing(unwrap<Bytes>(object.Get("handle")).as<T>());
      return passing(gputools::LocalBuffer<T>(to_size(object.Get("length"))));
    });
  }

  static gputools::Extent to_extent(const std::vector<std::size_t>& sizes) {
    if (sizes.size() == 3) return {sizes[0], sizes[1], sizes[2]};
    if (sizes.size() == 2) return {sizes[0], sizes[1]};
    return {sizes.at(0)};
  }

  [[nodiscard]] gputools::Kernel create_kernel(gputools::Scope& gpu) const {
    const gputools::Extent extent = to_extent(extent_);
    if (grid_kind_ == "exactly") return gpu.create_kernel(name_, gputools::exactly(extent));
    if (grid_kind_ == "groups") return gpu.create_kernel(name_, extent, to_extent(group_));
    if (group_.empty()) return gpu.create_kernel(name_, gputools::cover(extent));
    return gpu.create_kernel(name_, gputools::cover(extent).in_groups_of(to_extent(group_)));
  }

  std::string name_;
  std::string grid_kind_;
  std::vector<std::size_t> extent_;
  std::vector<std::size_t> group_;
  std::vector<Argument> arguments_;
};

}  // namespace addon

#endif
