#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_OVERLOAD_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_OVERLOAD_HPP

// The types of an entry's overloads, and the choice among them.

#include <gputools/detail/compiler/builtins/catalog.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::builtins {

using Kind = ValueType::Kind;

/// An integer type of `bytes` bytes.
constexpr Scalar integer_of(std::size_t bytes, bool is_signed) {
  const unsigned first = bytes == 1 ? 1 : bytes == 2 ? 3 : bytes == 4 ? 5 : 7;
  return static_cast<Scalar>(is_signed ? first : first + 1);
}

/// The size of a number type, which is also its alignment.
constexpr std::size_t bytes_in(Scalar scalar, unsigned lanes) {
  return backend::size_of(scalar) * (lanes == 3 ? 4 : lanes);
}

inline ValueType number_type(std::string_view pattern, const Binding& binding) {
  const std::size_t bytes = backend::size_of(binding.s);
  Scalar scalar = binding.s;
  switch (pattern.front()) {
    case 'T': return ValueType::number(scalar, binding.n);
    case 'R': return ValueType::number(binding.n == 1 ? Scalar::i32 : integer_of(bytes, true), binding.n);
    case 'S': break;
    case 'U': scalar = integer_of(bytes, false); break;
    case 'G': scalar = integer_of(bytes, true); break;
    case 'W': scalar = integer_of(2 * bytes, backend::is_signed(scalar)); break;
    case 'D': scalar = binding.d; break;
    default: scalar = Scalar::none;
  }
  if (scalar == Scalar::none) {
    scalar = take_scalar(pattern);
  } else {
    pattern.remove_prefix(1);
  }
  return ValueType::number(scalar, pattern == "n" ? binding.n : pattern == "m" ? binding.m : take_lanes(pattern));
}

/// The type that `pattern` stands for, without a pointer's address space.
inline ValueType type_of(std::string_view pattern, const Binding& binding) {
  if (const std::size_t mark = pattern.find_first_of("*&"); mark != std::string_view::npos) {
    ValueType type = number_type(pattern.substr(mark + 1), binding);
    type.kind = Kind::pointer;
    type.is_const = pattern[mark] == '&';
    return type;
  }
  const Kind image_kind = binding.n == 2 ? Kind::image2d : Kind::image3d;
  if (pattern == "readable") return {image_kind};
  if (pattern == "writable") return {.kind = image_kind, .access = ValueType::Access::write_only};
  if (pattern == "image2d") return {Kind::image2d};
  if (pattern == "image3d") return {Kind::image3d};
  if (pattern == "sampler") return {Kind::sampler};
  if (pattern == "event") return {Kind::event};
  if (pattern == "events") return {Kind::event_pointer};
  if (pattern == "void") return {};
  return number_type(pattern, binding);
}

/// How well an argument suits a parameter, best first, in clang's order.
enum class Match : unsigned char { exact, promotion, conversion, widening, other_pointer, none };

inline Match match_number(ValueType from, ValueType to) {
  if (from.kind != Kind::number || from.scalar == Scalar::f16) return Match::none;
  if (from.scalar == to.scalar && from.lanes == to.lanes) return Match::exact;
  if (from.lanes != 1) return Match::none;
  if (to.lanes != 1) return Match::widening;
  const bool promotes = (to.scalar == Scalar::i32 && from.scalar < Scalar::i32) ||
                        (to.scalar == Scalar::f64 && from.scalar == Scalar::f32);
  return promotes ? Match::promotion : Match::conversion;
}

inline Match match_pointer(ValueType from, ValueType to, std::string_view pattern) {
  std::string_view spaces = pattern.substr(0, pattern.find_first_of("*&"));
  if (spaces.empty()) spaces = to.is_const ? "pgcl" : "pgl";
  if (from.kind != Kind::pointer || (from.is_const && !to.is_const) ||
      spaces.find("pgcl"[static_cast<std::size_t>(from.space)]) == std::string_view::npos) {
    return Match::none;
  }
  return from.scalar == to.scalar && from.lanes == to.lanes ? Match::exact : Match::other_pointer;
}

inline Match match(ValueType from, std::string_view pattern, const Binding& binding) {
  const ValueType to = type_of(pattern, binding);
  const bool is_integer = from.kind == Kind::number && from.lanes == 1 && !backend::is_floating(from.scalar);
  switch (to.kind) {
    case Kind::number: return match_number(from, to);
    case Kind::pointer: return match_pointer(from, to, pattern);
    case Kind::sampler:
    case Kind::event: return from.kind == to.kind ? Match::exact : is_integer ? Match::conversion : Match::none;
    case Kind::image2d:
    case Kind::image3d:
      if (!pattern.starts_with("image") && from.access != to.access) return Match::none;
      break;
    default: break;
  }
  return from.kind == to.kind ? Match::exact : Match::none;
}

/// An entry with values for all its variables: one function.
struct Overload {
  const Entry* entry = nullptr;
  Binding binding{};
  std::array<Match, 5> matches{};
  bool lax = false;  ///< Whether a pointer has another target type, which C compilers accept as a last resort.
};

/// Fills in how `arguments` suit `overload`, and says whether they can be passed at all.
inline bool is_viable(Overload& overload, std::span<const ValueType> arguments) {
  const Binding& binding = overload.binding;
  std::string_view patterns = overload.entry->parameters;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (patterns.empty()) return false;
    overload.matches[i] = match(arguments[i], take_until(patterns, ", "), binding);
    if (overload.matches[i] == Match::none) return false;
    overload.lax = overload.lax || overload.matches[i] == Match::other_pointer;
  }
  if (overload.entry->name == "_as" &&
      (overload.matches[0] != Match::exact || bytes_in(binding.s, binding.n) != bytes_in(binding.d, binding.m))) {
    return false;
  }
  return patterns.empty();
}

inline bool is_better(const Overload& one, const Overload& other) {
  if (one.lax != other.lax) return other.lax;
  bool better = false;
  for (std::size_t i = 0; i < one.matches.size(); ++i) {
    if (one.matches[i] > other.matches[i]) return false;
    better = better || one.matches[i] < other.matches[i];
  }
  return better;
}

inline void add_viable(const Entry& entry, Binding binding, std::span<const ValueType> arguments,
                       std::vector<Overload>& viable) {
  if (entry.parameters.starts_with("Sm")) {
    binding.m = arguments.empty() ? 1 : arguments[0].lanes;
    if (!entry.has(binding.m)) return;
  }
  const unsigned named_lanes = binding.n;
  for (auto scalar = static_cast<unsigned>(Scalar::i8); scalar <= static_cast<unsigned>(Scalar::f64); ++scalar) {
    binding.s = static_cast<Scalar>(scalar);
    if (!entry.has(binding.s)) continue;
    for (const unsigned lanes : lane_counts) {
      if (!entry.has(lanes) || (named_lanes != 0 && lanes != named_lanes)) continue;
      binding.n = lanes;
      Overload overload{&entry, binding};
      if (is_viable(overload, arguments)) viable.push_back(overload);
    }
  }
}

struct Choice {
  Overload overload{};  ///< Has no entry if there is no single best one.
  bool ambiguous = false;
};

/// The overload of `name` that suits `arguments` better than every other.
inline Choice choose(const Name& name, std::span<const ValueType> arguments) {
  std::vector<Overload> viable;
  for (const Entry& entry : catalog()) {
    if (entry.name == name.entry) add_viable(entry, name.binding, arguments, viable);
  }
  if (viable.empty()) return {};
  const Overload* best = viable.data();
  for (const Overload& overload : viable) {
    if (is_better(overload, *best)) best = &overload;
  }
  for (const Overload& overload : viable) {
    if (&overload != best && !is_better(*best, overload)) return {.ambiguous = true};
  }
  return {*best};
}

}  // namespace gputools::detail::builtins
GPUTOOLS_END_COLD_CODE

#endif
