#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLE_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_TABLE_HPP

// Reads the tables of built-ins: the declarations, and a back end's definitions. They are text, which costs the host's
// compiler next to nothing. declarations.hpp explains how they are written.
//
//   table     = { comment | "version" digit ".0" | "extension" name | loop | function }
//   loop      = "for" variable "in" value { value } { "," variable "in" value { value } } ":"
//   function  = type name "(" [ type name { "," type name } ] ")" ( ";" | "{" body "}" )

#include <gputools/detail/compiler/builtins/generic_type.hpp>
#include <gputools/detail/compiler/builtins/words.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <bit>
#include <initializer_list>
#include <string>
#include <string_view>

namespace gputools::detail::builtins {

/// The values that each variable of a `Binding` runs over. A variable that a `for` line leaves out has its default.
struct Loop {
  Set scalars = set_of(Scalar::none);
  Set n = set_of(1);
  Set m = set_of(1);
  Set dests = set_of(Scalar::none);
  Set images = set_of(Kind::none);
  Set roundings = set_of(Rounding::nearest_even);
};

/// A generic function, which has one overload for each binding of its loop.
struct Function {
  std::string stem{};     ///< Its name without the parts in angle brackets: `vstore_half`.
  std::string pattern{};  ///< Its name with them, `vstore_half<n><rounding>`; empty if it has none.
  Loop loop{};
  GenericType result{};
  List<GenericType> parameters{};
  std::string_view body{};       ///< Empty in a declaration.
  int version = 100;             ///< The first OpenCL C that has it.
  std::string_view extension{};  ///< The extension that brings it, if any.
};

/// How many coordinates address a texel of an image. Three are passed as four.
constexpr unsigned coordinates_of(Kind image) {
  if (image == Kind::image1d || image == Kind::image1d_buffer) return 1;
  return image == Kind::image1d_array || image == Kind::image2d ? 2 : 4;
}

/// Every binding that `loop` runs over.
inline List<Binding> bindings_of(const Loop& loop) {
  // Each variable counts through the bits of its set, lowest first.
  const auto lowest = [](Set set) { return static_cast<unsigned>(std::countr_zero(set)); };
  List<Binding> all;
  for (Set scalar = loop.scalars; scalar != 0; scalar &= scalar - 1)
    for (Set n = loop.n; n != 0; n &= n - 1)
      for (Set m = loop.m; m != 0; m &= m - 1)
        for (Set dest = loop.dests; dest != 0; dest &= dest - 1)
          for (Set image = loop.images; image != 0; image &= image - 1)
            for (Set rounding = loop.roundings; rounding != 0; rounding &= rounding - 1) {
              const auto kind = static_cast<Kind>(lowest(image));
              all.push_back({static_cast<Scalar>(lowest(scalar)), kind == Kind::none ? lowest(n) : coordinates_of(kind),
                             lowest(m), static_cast<Scalar>(lowest(dest)), kind,
                             static_cast<Rounding>(lowest(rounding))});
            }
  return all;
}

/// Reads one value of a `for` line: a type, `integers`, `images`, a number of components, or a range such as `2..16`.
inline Set read_value(std::string_view word) {
  if (word == "integers") return set_of(Scalar::f16) - set_of(Scalar::i8);
  if (word == "images") return set_of(Kind::sampler) - set_of(Kind::image1d);
  if (word.starts_with("image")) return keyword_set(word, Kind::image3d);
  if (const Scalar scalar = take_scalar(word); scalar != Scalar::none) return set_of(scalar);
  std::string_view first = take_until(word, "..");
  const unsigned low = take_components(first);
  const unsigned high = word.empty() ? low : take_components(word);
  return (set_of(high + 1) - set_of(low)) & set_of(1, 2, 3, 4, 8, 16);
}

/// Reads what stands between `for` and the colon.
inline Loop read_loop(std::string_view text) {
  Loop loop;
  while (!text.empty()) {
    const std::string_view variable = take_until(text, " in ");
    Set values = 0;
    for (std::string_view words = take_until(text, ", "); !words.empty();) values |= read_value(take_until(words, " "));
    if (variable == "scalar") loop.scalars = values;
    if (variable == "n") loop.n = values;
    if (variable == "m") loop.m = values;
    if (variable == "dest") loop.dests = values;
    if (variable == "image") loop.images = values;
  }
  return loop;
}

/// Adds a copy of `function` for each name that `names` stands for: `atomic_{min, max}` is two.
inline void add_function(List<Function>& table, const Function& function, std::string_view names) {
  if (names.find('{') != std::string_view::npos) {
    const std::string_view start = take_until(names, "{");
    for (std::string_view choices = take_until(names, "}"); !choices.empty();) {
      take_all_of(choices, " \n");
      add_function(table, function, concat({start, take_until(choices, ","), names}));
    }
    return;
  }
  table.push_back(function);
  Function& added = table.back();
  if (names.find('<') != std::string_view::npos) added.pattern = names;
  while (!names.empty()) {
    added.stem += take_until(names, "<");
    if (take_until(names, ">") == "rounding") {
      added.loop.roundings = set_of(Rounding::nearest_even, Rounding::toward_zero, Rounding::up, Rounding::down);
    }
  }
}

/// Adds the functions of `text` to `table`. They borrow from the text.
inline void read_table(std::string_view text, List<Function>& table) {
  Loop loop;
  int version = 100;
  std::string_view extension;
  while (!text.empty()) {
    const bool is_indented = !take_all_of(text, " ").empty();
    if (text.starts_with('\n') || text.starts_with("//")) {
      take_until(text, "\n");
    } else if (take(text, "version ")) {
      version = 100 * (take_until(text, "\n").front() - '0');
    } else if (take(text, "extension ")) {
      extension = take_until(text, "\n");
    } else if (take(text, "for ")) {
      loop = read_loop(take_until(text, ":"));
    } else {
      Function function{.loop = is_indented ? loop : Loop(), .version = version, .extension = extension};
      std::string_view head = take_until(text, "(");
      function.result = read_type(take_first(head, head.rfind(' ', head.find('{'))));
      for (std::string_view list = take_until(text, ")"); !list.empty();) {
        take_all_of(list, " \n");
        function.parameters.push_back(read_type(take_until(list, ",")));
      }
      if (take(text, " {")) function.body = take_bracketed(text, '{', '}');
      take_until(text, "\n");
      add_function(table, function, head.substr(1));
    }
  }
}

/// The functions of several texts, in order.
inline List<Function> read_tables(std::initializer_list<std::string_view> texts) {
  List<Function> table;
  table.reserve(1024);
  for (const std::string_view text : texts) read_table(text, table);
  return table;
}

/// Removes a rounding mode from `name`. With none, a conversion to an integer rounds toward zero.
inline Rounding take_rounding(std::string_view& name, Set dests) {
  if (take(name, "_rte")) return Rounding::nearest_even;
  if (take(name, "_rtz")) return Rounding::toward_zero;
  if (take(name, "_rtp")) return Rounding::up;
  if (take(name, "_rtn")) return Rounding::down;
  return (dests & read_value("integers")) != 0 ? Rounding::toward_zero : Rounding::nearest_even;
}

/// Removes the end of `read_imagef` and its like from `name`, and gives the scalar type that it stands for.
inline Scalar take_image_suffix(std::string_view& name) {
  if (take(name, "f")) return Scalar::f32;
  if (take(name, "h")) return Scalar::f16;
  if (take(name, "i")) return Scalar::i32;
  return take(name, "ui") ? Scalar::u32 : Scalar::none;
}

/// Whether `function` can be called as `name`. If so, `loop` is its loop less the values that the name rules out.
inline bool has_name(const Function& function, std::string_view name, Loop& loop) {
  std::string_view pattern = function.pattern;
  if (pattern.empty() ? name != function.stem : !name.starts_with(pattern.front())) return false;
  loop = function.loop;
  if (pattern.empty()) return true;
  while (!pattern.empty()) {
    if (!take(name, take_until(pattern, "<"))) return false;
    const std::string_view variable = take_until(pattern, ">");
    if (variable == "n") loop.n &= set_of(take_components(name));
    if (variable == "m") loop.m &= set_of(take_components(name));
    if (variable == "dest") loop.dests &= set_of(take_scalar(name));
    if (variable == "suffix") loop.scalars &= set_of(take_image_suffix(name));
    if (variable == "rounding") loop.roundings = set_of(take_rounding(name, loop.dests));
  }
  return name.empty() && loop.scalars != 0 && loop.n != 0 && loop.m != 0 && loop.dests != 0;
}

}  // namespace gputools::detail::builtins

#endif
