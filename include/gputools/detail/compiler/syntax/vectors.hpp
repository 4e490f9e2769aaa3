#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_VECTORS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_VECTORS_HPP

// Vector literals and swizzles, and the functions that work lane by lane.

#include <gputools/detail/compiler/syntax/expression.hpp>
#include <gputools/detail/compiler/syntax/literals.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

inline char lane_digit(std::uint64_t lane) { return "0123456789abcdef"[lane & 15U]; }
inline std::uint64_t selected_lane(std::uint64_t selection, std::size_t index) {
  return selection >> (4 * index) & 15U;
}

/// The parameter list `A a` or `A a, B b`.
inline std::string parameters_for(Context& c, const Type& a, const Type* b = nullptr) {
  return b == nullptr ? spell(c, a, "a") : concat({spell(c, a, "a"), ", ", spell(c, *b, "b")});
}

/// A function whose result has `formula` in each lane, with the lane's digit for each `#`.
inline std::string lanewise(Context& c, const char* purpose, const Type& result, std::string_view parameters,
                            std::string_view formula, bool is_constexpr = true) {
  const bool is_narrow = result.lane_bytes() < 4 || result.is_signed();
  const std::string cast = is_narrow ? concat({'(', spell(c, number_type(result.scalar)), ")("}) : concat({'('});
  std::string body = "return {";
  for (std::size_t lane = 0; lane < result.lanes; ++lane) {
    append(body, {lane == 0 ? "" : ", ", cast});
    for (const char letter : formula) body += letter == '#' ? lane_digit(lane) : letter;
    body += ')';
  }
  body += "};";
  return helper(c, purpose, result, parameters, body, is_constexpr);
}

/// `scalar`, which has the type of a lane, in every lane of `vector`.
inline Expr widened(Context& c, const Expr& scalar, const Type& vector) {
  return called(c, vector, lanewise(c, "widen", vector, parameters_for(c, scalar.type), "a"), scalar);
}

/// The vector made of `parts`, whose lanes already have its lanes' type.
inline Expr vector_from(Context& c, const Type& vector, const List<Expr>& parts) {
  Expr result{.type = unqualified(vector), .is_static = true};
  std::size_t lanes = 0;
  for (const Expr& part : parts) {
    result.code = c.join({result.code, lanes == 0 ? "" : ", ", operand(c, part)});
    lanes += part.type.lanes;
    depend(c, result, part);
  }
  if (lanes != vector.lanes) {
    c.fail({"a ", describe(result.type), " needs ", unsigned{vector.lanes}, " components, not ", lanes});
  }
  if (parts.size() == lanes) {
    result.code = c.join({spell(c, vector), "{", result.code, "}"});
    return result;
  }
  std::string parameters;
  std::string body = "return {";
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Type& type = parts[i].type;
    append(parameters, {i == 0 ? "" : ", ", spell(c, type), " a", i});
    if (!type.is_vector()) append(body, {'a', i, ", "});
    for (std::size_t lane = 0; type.is_vector() && lane < type.lanes; ++lane)
      append(body, {'a', i, ".s", lane_digit(lane), ", "});
  }
  body += "};";
  result.code = c.join({helper(c, "join", vector, parameters, body), "(", result.code, ")"});
  return result;
}

/// The whole vector that the swizzle `e` picks from.
inline Expr swizzle_source(Expr e) {
  e.type.lanes = e.source_lanes;
  e.source_lanes = 0;
  return e;
}

/// The lanes of the value `source` that `swizzle` names.
inline Expr gathered(Context& c, const Expr& source, const Expr& swizzle) {
  std::string body = "return {";
  for (std::size_t i = 0; i < swizzle.type.lanes; ++i) {
    append(body, {i == 0 ? "a.s" : ", a.s", lane_digit(selected_lane(swizzle.selection, i))});
  }
  body += "};";
  return called(c, swizzle.type, helper(c, "swizzle", swizzle.type, parameters_for(c, source.type), body), source);
}

/// Picks `count` lanes of `e`. Several lanes stay a selection until it is known whether they are read or written.
inline Expr select_lanes(Context& c, Expr e, std::uint64_t selection, std::size_t count) {
  if (e.source_lanes != 0) {
    std::uint64_t composed = 0;
    for (std::size_t i = 0; i < count; ++i) {
      // The undefined fourth lane of three stands for the source's own spare lane, if it has one.
      const std::uint64_t lane = selected_lane(selection, i);
      const bool is_spare = lane == e.type.lanes;
      composed |= (is_spare ? 3 % e.source_lanes : selected_lane(e.selection, lane)) << (4 * i);
      e.type.is_const |= is_spare && e.source_lanes != 3;
    }
    selection = composed;
    e = swizzle_source(e);
  }
  e.is_lane = true;
  e.has_known_address = false;
  e.type.alignment = 0;
  if (count == 1) {
    e.code = c.join({operand(c, e, Precedence::postfix), concat({".s", lane_digit(selection)})});
    e.precedence = Precedence::postfix;
  } else {
    e.source_lanes = e.type.lanes;
    e.selection = selection;
  }
  e.type.lanes = static_cast<std::uint8_t>(count);
  return e;
}

inline Expr swizzle(Context& c, const Expr& e, std::string_view name) {
  std::uint64_t selection = 0;
  std::size_t count = 0;
  if (is_listed(name, "lo hi even odd")) {
    count = stored_lanes(e.type) / 2;
    const std::size_t first = name == "hi" ? count : name == "odd" ? 1 : 0;
    for (std::size_t i = 0; i < count; ++i)
      selection |= std::uint64_t{first + i * (name.size() == 2 ? 1 : 2)} << (4 * i);
    return select_lanes(c, e, selection, count);
  }
  std::string_view letters = name;
  const bool is_numbered = take_one_of(letters, "sS");
  const std::string_view names = std::string_view("rgba").find(name[0]) == std::string_view::npos ? "xyzw" : "rgba";
  if (letters.size() != 1 && !is_vector_length(letters.size())) c.fail({"the swizzle .", name, " has no valid length"});
  for (const char letter : letters) {
    const std::size_t lane = is_numbered ? hex_digit_value(letter) : names.find(letter);
    if (lane >= e.type.lanes) c.fail({describe(unqualified(e.type)), " has no component .", name});
    selection |= std::uint64_t{lane} << (4 * count++);
  }
  return select_lanes(c, e, selection, count);
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
