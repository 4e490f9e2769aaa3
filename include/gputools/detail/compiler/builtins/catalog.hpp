#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CATALOG_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CATALOG_HPP

// The built-ins are text, which costs the host's compiler next to nothing. An entry is
//
//   @names | scalars | lanes | result(parameters) = expression
//
// or has statements on the lines below in place of the expression. Its parameters are a, b, c, d and e. A name that
// starts with `_` is not OpenCL's. The entry stands for one overload for each scalar S and lane count n.
//
//   scalars  c s i l: char, short, int, long; C S I L: the unsigned ones; f d: float, double; `any`
//   lanes    Some of 1 2 3 4 8 x (16); `all`; `vector`; or `each`: the body is for scalars, and vectors apply it to
//            each lane. An entry with no body applies the scalar overload of its name in that way.
//   types    A scalar, then a lane count, `n` or `m` for a vector. The scalar is a name, or S, or U or G (unsigned
//            or signed, of S's size), W (twice its size) or D (the type in the function's name). m is the lane count
//            in the function's name, or else any power of two. T is Sn, and R the type of a comparison of Ts.
//            *T is a pointer and &T a pointer to const, each after the initials of its address spaces, if limited.
//            `readable` and `writable` are images: 2-D if n is 2. `launch` is the launch argument, of that name.
//
// In a body,
//
//   #name #name<type>  another function, for the same T or for this one
//   $T $S $U $G $W $D  those types; ${type} is any other
//   $N $M $B           n, m, and the bits in S
//   $L $H              the lowest and highest integer that both S and D can hold
//   $[,text$]          the text for each lane, joined by the first character; in it $i is the index and $l the member
//   $@ $f $F           the entry's name; `f` if S is float; whether fast math is on
//   $s $d $r           S, D and the rounding mode in the names of CUDA's conversions
//   $t $c $p           S's name, S's register class and the rounding mode in PTX

#include <gputools/detail/compiler/builtins/tables/conversion.hpp>
#include <gputools/detail/compiler/builtins/tables/geometry.hpp>
#include <gputools/detail/compiler/builtins/tables/image.hpp>
#include <gputools/detail/compiler/builtins/tables/integer.hpp>
#include <gputools/detail/compiler/builtins/tables/math.hpp>
#include <gputools/detail/compiler/builtins/tables/relational.hpp>
#include <gputools/detail/compiler/builtins/tables/work_group.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <array>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::builtins {

using backend::Scalar;

inline constexpr std::array<unsigned, 6> lane_counts{1, 2, 3, 4, 8, 16};

/// Removes and returns `text` up to `separator`, and removes the separator too.
inline std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::size_t end = text.find(separator);
  const std::string_view head = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + separator.size());
  return head;
}

/// Removes `prefix` from `text`, if it is there.
inline bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes the name of a scalar type from `text`, if it is there.
inline Scalar take_scalar(std::string_view& text) {
  for (auto i = static_cast<unsigned>(Scalar::i8); i <= static_cast<unsigned>(Scalar::f64); ++i) {
    if (take(text, backend::name_of(static_cast<Scalar>(i)))) return static_cast<Scalar>(i);
  }
  return Scalar::none;
}

/// Removes a vector's lane count from `text`; 1 if there is none.
inline unsigned take_lanes(std::string_view& text) {
  if (take(text, "16")) return 16;
  if (take(text, "8")) return 8;
  if (take(text, "4")) return 4;
  if (take(text, "3")) return 3;
  return take(text, "2") ? 2 : 1;
}

/// One name of an entry.
struct Entry {
  std::string_view name;
  std::string_view scalars;
  std::string_view lanes;
  std::string_view result;
  std::string_view parameters;
  std::string_view body;  ///< Starts with " = " if it is an expression.
  bool takes_launch = false;
  bool each_lane = false;

  [[nodiscard]] bool has(Scalar scalar) const {
    return scalars.find(" cCsSiIlLhfd"[static_cast<std::size_t>(scalar)]) != std::string_view::npos;
  }
  [[nodiscard]] bool has(unsigned count) const {
    return lanes.find(" 1234   8       x"[count]) != std::string_view::npos;
  }
};

inline void read_entries(std::string_view table, std::vector<Entry>& entries) {
  take_until(table, "\n@");
  while (!table.empty()) {
    std::string_view text = take_until(table, "\n@");
    text = take_until(text, "\n//");
    while (text.ends_with('\n')) text.remove_suffix(1);
    std::string_view names = take_until(text, " | ");
    Entry entry;
    entry.scalars = take_until(text, " | ");
    entry.lanes = take_until(text, " | ");
    entry.result = take_until(text, "(");
    entry.parameters = take_until(text, ")");
    entry.body = text;
    entry.takes_launch = take(entry.parameters, "launch, ") || take(entry.parameters, "launch");
    entry.each_lane = entry.lanes == "each" || text.empty();
    if (entry.scalars == "any") entry.scalars = "cCsSiIlLfd";
    if (entry.lanes == "each" || entry.lanes == "all") entry.lanes = "12348x";
    if (entry.lanes == "vector") entry.lanes = "2348x";
    while (!names.empty()) {
      entry.name = take_until(names, " ");
      entries.push_back(entry);
    }
  }
}

/// Every entry, read on first use.
inline const std::vector<Entry>& catalog() {
  static const std::vector<Entry> entries = [] {
    std::vector<Entry> all;
    for (const std::string_view table :
         {work_items, synchronization, math, integers, common, geometry, relational, conversions, images}) {
      read_entries(table, all);
    }
    return all;
  }();
  return entries;
}

enum class Rounding : unsigned char { nearest_even, toward_zero, up, down };

/// The values of an entry's variables. Zero and `none` stand for those that it lacks, or that are still open.
struct Binding {
  Scalar s = Scalar::none;
  unsigned n = 0;
  Scalar d = Scalar::none;
  unsigned m = 0;
  Rounding rounding = Rounding::nearest_even;
};

/// What a function's name says: which entries define it (none if `entry` is empty), and some of their variables.
struct Name {
  std::string_view entry{};
  Binding binding{};
};

inline void take_rounding(std::string_view& text, Rounding& rounding) {
  if (take(text, "_rte")) {
    rounding = Rounding::nearest_even;
  } else if (take(text, "_rtz")) {
    rounding = Rounding::toward_zero;
  } else if (take(text, "_rtp")) {
    rounding = Rounding::up;
  } else if (take(text, "_rtn")) {
    rounding = Rounding::down;
  }
}

/// Reads what follows `convert_`.
inline Name take_conversion(std::string_view& text) {
  Name name;
  Binding& binding = name.binding;
  binding.d = take_scalar(text);
  binding.n = take_lanes(text);
  if (binding.d == Scalar::none || binding.d == Scalar::f16) return {};
  if (backend::is_floating(binding.d)) {
    name.entry = binding.d == Scalar::f32 ? "_convert_float" : "_convert_double";
  } else {
    name.entry = take(text, "_sat") ? "_convert_saturated" : "_convert_integer";
    binding.rounding = Rounding::toward_zero;
  }
  take_rounding(text, binding.rounding);
  return name;
}

/// Reads what follows `as_`.
inline Name take_reinterpretation(std::string_view& text) {
  if (take(text, "size_t") || take(text, "uintptr_t")) return {"_as", {.d = Scalar::u64, .m = 1}};
  if (take(text, "ptrdiff_t") || take(text, "intptr_t")) return {"_as", {.d = Scalar::i64, .m = 1}};
  const Scalar scalar = take_scalar(text);
  if (scalar == Scalar::none || scalar == Scalar::f16) return {};
  return {"_as", {.d = scalar, .m = take_lanes(text)}};
}

/// Reads a name that starts with `vload` or `vstore`.
inline Name take_transfer(std::string_view& text) {
  for (const std::string_view entry :
       {"_vloada_half", "_vload_half", "_vload", "_vstorea_half", "_vstore_half", "_vstore"}) {
    if (!take(text, entry.substr(1))) continue;
    Name name{entry, {.n = take_lanes(text)}};
    if (!entry.ends_with("half")) return name.binding.n == 1 ? Name{} : name;
    if (entry.starts_with("_vstore")) take_rounding(text, name.binding.rounding);
    return name;
  }
  return {};
}

inline Name read_name(std::string_view text) {
  Name name;
  if (take(text, "convert_")) {
    name = take_conversion(text);
  } else if (take(text, "as_")) {
    name = take_reinterpretation(text);
  } else if (text.starts_with('v')) {
    name = take_transfer(text);
  } else if (!text.starts_with('_')) {
    for (const Entry& entry : catalog()) {
      if (entry.name == text) return {entry.name};
    }
  }
  return text.empty() ? name : Name{};
}

}  // namespace gputools::detail::builtins
GPUTOOLS_END_COLD_CODE

#endif
