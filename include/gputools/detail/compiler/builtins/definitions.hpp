#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_DEFINITIONS_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_DEFINITIONS_HPP

#include <gputools/detail/compiler/builtins/catalog.hpp>
#include <gputools/detail/compiler/builtins/overload.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/error.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::builtins {

inline constexpr std::string_view function_start = "static __device__ __forceinline__ ";

/// What follows a value to name one of its lanes: `.s0`, or nothing for a scalar.
inline std::string lane_member(unsigned lanes, unsigned lane) {
  return lanes == 1 ? std::string() : concat({".s", "0123456789abcdef"[lane]});
}

/// The lowest or highest integer that both types can hold. Floating-point types and `none` set no bound.
inline std::string common_limit(Scalar one, Scalar other, bool highest) {
  std::size_t bits = 64;
  bool is_signed = true;
  for (const Scalar scalar : {one, other}) {
    if (scalar == Scalar::none || backend::is_floating(scalar)) continue;
    const std::size_t value_bits = 8 * backend::size_of(scalar) - (backend::is_signed(scalar) ? 1 : 0);
    bits = value_bits < bits ? value_bits : bits;
    is_signed = is_signed && backend::is_signed(scalar);
  }
  const unsigned long long high = ~0ULL >> (64 - bits);
  const char* suffix = bits == 64 ? "ull" : bits > 31 ? "ll" : "";
  if (highest) return concat({high, suffix});
  return is_signed ? concat({"(-", high, suffix, " - 1)"}) : "0";
}

/// A scalar type as the names of CUDA's conversions have it. Narrow integers go through `int`.
inline const char* intrinsic_name(Scalar scalar) {
  if (scalar <= Scalar::i32) return "int";
  return scalar == Scalar::i64 ? "ll" : scalar == Scalar::u64 ? "ull" : backend::name_of(scalar);
}

/// CUDA C++ for types and overloads. Each is written once, after all that it needs.
class Definitions {
 public:
  explicit Definitions(bool fast_math) : fast_math_(fast_math) {}

  [[nodiscard]] const std::string& text() const { return text_; }

  void add(Pieces definition) { append(text_, definition); }

  std::string spell(ValueType type) {
    switch (type.kind) {
      case Kind::number: return spell_number(type);
      case Kind::pointer: return concat({type.is_const ? "const " : "", spell_number(type), '*'});
      case Kind::image2d:
      case Kind::image3d:
        return define_struct("__cl_image", 8,
                             "unsigned long long nearest_edge, nearest_border, linear_edge, linear_border, surface; "
                             "int width, height, depth, channels, channel_type, channel_bytes");
      case Kind::sampler: return "unsigned int";
      case Kind::event: return "int";
      case Kind::event_pointer: return "const volatile int*";
      case Kind::string: return "const void*";
      default: return "void";
    }
  }

  std::string spell_launch() {
    return define_struct("__cl_launch", 8, "unsigned long long x, y, z; unsigned int dimensions, unused");
  }

  /// Defines one overload, and returns its name.
  std::string define(const Entry& entry, const Binding& binding) {
    std::string name = symbol(entry, binding);
    if (!is_new(name)) return name;
    std::string parameters = entry.takes_launch ? concat({"const ", spell_launch(), "& launch"}) : "";
    std::string body;
    char letter = 'a';
    for (std::string_view patterns = entry.parameters; !patterns.empty(); ++letter) {
      const ValueType type = type_of(take_until(patterns, ", "), binding);
      if (!parameters.empty()) parameters += ", ";
      if (type.kind == Kind::pointer) {
        append(parameters, {"const volatile void* ", letter, '_'});
        append(body, {"\n  auto ", letter, " = (", spell(type), ')', letter, "_;"});
      } else {
        append(parameters, {spell(type), ' ', letter});
      }
    }
    if (std::string_view source = entry.body; entry.each_lane && binding.n > 1) {
      append_lanes(body, entry, binding);
    } else if (take(source, " = ")) {
      append(body, {"\n  return ", expand(source, entry, binding, 0), ';'});
    } else {
      body += expand(source, entry, binding, 0);
    }
    add({function_start, spell(type_of(entry.result, binding)), ' ', name, '(', parameters, ") {", body, "\n}\n"});
    return name;
  }

 private:
  /// Records `name`, and says whether this is the first time.
  bool is_new(std::string_view name) {
    std::size_t hash = 0;
    for (const char letter : name) hash = hash * 31 + static_cast<unsigned char>(letter);
    std::string& names = defined_[hash % defined_.size()];
    const std::string item = concat({'<', name, '>'});
    if (names.find(item) != std::string::npos) return false;
    names += item;
    return true;
  }

  std::string define_struct(std::string_view name, std::size_t alignment, std::string_view members) {
    if (is_new(name)) add({"struct alignas(", alignment, ") ", name, " { ", members, "; };\n"});
    return std::string(name);
  }

  std::string spell_number(ValueType type) {
    static constexpr std::array<const char*, 12> names{
        "void",         "signed char", "unsigned char",      "short", "unsigned short", "int",
        "unsigned int", "long long",   "unsigned long long", "",      "float",          "double"};
    std::string scalar = type.scalar == Scalar::f16 ? define_struct("__cl_half", 2, "unsigned short bits")
                                                    : names[static_cast<std::size_t>(type.scalar)];
    if (type.lanes == 1 || type.scalar == Scalar::none) return scalar;
    const std::string_view members = "s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sa, sb, sc, sd, se, sf";
    return define_struct(concat({"__cl_", number_name(type)}), bytes_in(type.scalar, type.lanes),
                         concat({scalar, ' ', members.substr(0, 4 * bytes_in(Scalar::i8, type.lanes) - 2)}));
  }

  static const char* rounding_name(const Binding& binding, bool ptx) {
    static constexpr std::array<const char*, 8> names{"rn", "rz", "ru", "rd", "rn", "rz", "rp", "rm"};
    return names[static_cast<std::size_t>(binding.rounding) + (ptx ? 4 : 0)];
  }

  static std::string symbol(const Entry& entry, const Binding& binding) {
    std::string name = concat({"__cl_", entry.name, '_', number_name(ValueType::number(binding.s, binding.n))});
    if (binding.d != Scalar::none) append(name, {"_to_", backend::name_of(binding.d)});
    if (binding.m != 0) append(name, {"_x", binding.m});
    if (binding.rounding != Rounding::nearest_even) append(name, {'_', rounding_name(binding, false)});
    if (&entry != &find(entry.name, binding)) append(name, {'_', &entry - catalog().data()});
    return name;
  }

  /// The first entry of this name for the binding's type.
  static const Entry& find(std::string_view name, const Binding& binding) {
    for (const Entry& entry : catalog()) {
      if (entry.name == name && entry.has(binding.s) && entry.has(binding.n)) return entry;
    }
    fail(ErrorCode::build_failed, {"the prelude lacks ", name, " for ", backend::name_of(binding.s), binding.n});
  }

  /// The body of a vector overload that calls the scalar one for each lane.
  void append_lanes(std::string& body, const Entry& entry, const Binding& binding) {
    Binding scalar = binding;
    scalar.n = 1;
    std::string function = define(entry.body.empty() ? find(entry.name, scalar) : entry, scalar);
    if (entry.result == "R") function = concat({'-', function});
    std::string lanes;
    std::string store;
    for (unsigned lane = 0; lane < binding.n; ++lane) {
      append(lanes, {lane == 0 ? "" : ", ", function});
      char letter = 'a';
      for (std::string_view patterns = entry.parameters; !patterns.empty(); ++letter) {
        const ValueType type = type_of(take_until(patterns, ", "), binding);
        append(lanes, {letter == 'a' ? "(" : ", "});
        if (type.kind != Kind::pointer) {
          append(lanes, {letter, lane_member(type.lanes, lane)});
          continue;
        }
        // A second result is gathered, and stored at full width.
        append(lanes, {"&second", lane_member(type.lanes, lane)});
        if (lane != 0) continue;
        append(body, {"\n  ", spell_number(type), " second = {};"});
        store = concat({"\n  *", letter, " = second;"});
      }
      lanes += ')';
    }
    append(body, {"\n  const ", spell(type_of(entry.result, binding)), " r = {", lanes, "};", store, "\n  return r;"});
  }

  std::string expand(std::string_view source, const Entry& entry, const Binding& binding, unsigned lane) {
    std::string out;
    for (std::size_t mark = 0; (mark = source.find_first_of("$#")) != std::string_view::npos;) {
      out += source.substr(0, mark);
      source.remove_prefix(mark);
      if (take(source, "#")) {
        out += take_reference(source, binding);
      } else if (take(source, "${")) {
        out += spell(type_of(take_until(source, "}"), binding));
      } else if (take(source, "$[")) {
        const std::string_view item = take_until(source, "$]");
        for (unsigned i = 0; i < binding.n; ++i) {
          if (i != 0) append(out, {item.front(), ' '});
          out += expand(item.substr(1), entry, binding, i);
        }
      } else {
        out += placeholder(source.substr(1, 1), entry, binding, lane);
        source.remove_prefix(2);
      }
    }
    out += source;
    return out;
  }

  std::string take_reference(std::string_view& source, const Binding& binding) {
    const std::string_view name = source.substr(0, source.find_first_of("<("));
    source.remove_prefix(name.size());
    const ValueType type = type_of(take(source, "<") ? take_until(source, ">") : "T", binding);
    Binding target{type.scalar, type.lanes};
    if (name.starts_with('_')) target.rounding = binding.rounding;
    return define(find(name, target), target);
  }

  std::string placeholder(std::string_view code, const Entry& entry, const Binding& binding, unsigned lane) {
    const bool is_float = binding.s == Scalar::f32;
    switch (code.front()) {
      case 'N': return concat({binding.n});
      case 'M': return concat({binding.m});
      case 'B': return concat({8 * backend::size_of(binding.s)});
      case 'L': return common_limit(binding.s, binding.d, false);
      case 'H': return common_limit(binding.s, binding.d, true);
      case 'i': return concat({lane});
      case 'l': return lane_member(binding.n, lane);
      case '@': return concat({entry.name});
      case 'f': return concat({is_float ? "f" : ""});
      case 'F': return concat({fast_math_ ? "true" : "false"});
      case 's': return concat({intrinsic_name(binding.s)});
      case 'd': return concat({intrinsic_name(binding.d)});
      case 'r': return concat({rounding_name(binding, false)});
      case 'p': return concat({rounding_name(binding, true)});
      case 't': return concat({is_float ? "f32" : binding.s == Scalar::i32 ? "s32" : "u32"});
      case 'c': return concat({is_float ? 'f' : 'r'});
      default: return spell(type_of(code, binding));
    }
  }

  bool fast_math_;
  std::string text_;
  std::array<std::string, 64> defined_;  // A hash set that instantiates no container.
};

}  // namespace gputools::detail::builtins
GPUTOOLS_END_COLD_CODE

#endif
