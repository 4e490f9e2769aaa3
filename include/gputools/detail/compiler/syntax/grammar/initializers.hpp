#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_INITIALIZERS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_INITIALIZERS_HPP

// Initialisers and compound literals.

#include <gputools/detail/compiler/syntax/grammar/parser.hpp>
#include <gputools/detail/compiler/syntax/typing/conversions.hpp>
#include <gputools/detail/compiler/syntax/typing/initializer.hpp>
#include <gputools/detail/compiler/syntax/typing/objects.hpp>
#include <gputools/detail/compiler/syntax/typing/vectors.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/list.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace gputools::detail::syntax {

/// initializer = braced_list | braced_value | assignment
///
/// It gives its length to an array `type` that has none.
inline Initializer Parser::initializer(Type& type) {
  const bool lacks_length = type.is_array() && type.count == 0;
  if (type.is_aggregate() && in_.is("{")) {
    if (type.is_record() && !type.record->is_complete) c_.fail({describe(type), " is not defined"});
    Initializer whole;
    braced_list({&whole, type});
    if (lacks_length) {
      const std::size_t length = whole.value != nullptr ? whole.value->type.count : whole.parts.size();
      if (length == 0) c_.fail({"an array's length must be positive"});
      type.count = array_of(c_, *type.target, length).count;
    }
    return whole;
  }
  if (in_.is("{")) return {c_.keep(braced_value(type))};
  const Expr e = assignment();
  if (!type.is_array()) return {c_.keep(convert(c_, e, type, "the initialiser"))};
  if (!takes_string(type, e)) c_.fail({"an array is initialised by a list in braces, or by a string"});
  if (lacks_length) type.count = e.type.count;
  return {c_.keep(e)};
}

/// braced_value = "{" (part ("," part)* ","?)? "}", for a scalar or a vector
/// part         = braced_value | assignment
inline Expr Parser::braced_value(const Type& type) {
  const Cursor::Nested nested(in_);
  in_.expect("{");
  List<Expr> parts;
  while (!in_.is("}")) {
    parts.push_back(in_.is("{") ? braced_value(type.is_vector() ? number_type(type.scalar) : type) : assignment());
    if (!in_.accept(",")) break;
  }
  in_.expect("}");
  if (parts.empty()) parts.push_back(integer_constant(c_, int_type, 0));
  if (type.is_vector() && !(parts.size() == 1 && is_zero(parts[0]))) return vector_from(c_, type, parts);
  if (parts.size() > 1) in_.warn({"the initialiser has too many elements"});
  return convert(c_, parts[0], type, "the initialiser");
}

/// braced_list = "{" (designation? list_element ("," designation? list_element)* ","?)? "}"
inline void Parser::braced_list(const Filling& whole) {
  const Cursor::Nested nested(in_);
  in_.expect("{");
  *whole.initializer = {};
  List<Filling> path{whole};  // From `whole` down through the subobjects whose braces were left out.
  while (!in_.is("}")) {
    const std::size_t more = in_.is(".") || in_.is("[") ? designation(path) : 0;
    while (path.back().is_full() && path.size() > 1) {
      path.pop_back();
      path.back().advance();
    }
    if (path.back().is_full()) {
      skip_excess(whole.type);
    } else {
      list_element(path, more);
      path.back().advance();
    }
    if (!in_.accept(",")) break;
  }
  in_.expect("}");
}

/// list_element = braced_list | braced_value | assignment
///
/// It fills the part that `path` has reached, and the `more` elements after it.
inline void Parser::list_element(List<Filling>& path, std::size_t more) {
  Filling part = enter(c_, path.back());
  if (part.type.is_aggregate()) {
    if (more != 0) c_.fail({"a range of arrays or structs cannot be designated"});
    if (in_.is("{")) return braced_list(part);
  }
  Expr e = in_.is("{") ? braced_value(part.type) : assignment();
  if (takes_string(path[0].type, e) && path[0].initializer->parts.size() == 1) {  // As in `char s[] = {"text"}`.
    fill(c_, path[0], c_.keep(e));
    path[0].index = SIZE_MAX - 1;
    return;
  }
  while (part.type.is_aggregate() && !takes_string(part.type, e) && !(e.type.is_record() && same(e.type, part.type))) {
    path.push_back(part);
    part = enter(c_, part);
  }
  if (!part.type.is_array()) e = convert(c_, e, part.type, "the initialiser");
  const Expr* const kept = c_.keep(e);
  fill(c_, part, kept);
  if (more != 0 && !e.is_static) c_.fail({"a designated range needs a constant"});
  for (; more != 0; --more) {
    path.back().advance();
    fill(c_, enter(c_, path.back()), kept);
  }
}

/// designation = designator designator* "="
/// designator  = "." name | "[" constant_integer ("..." constant_integer)? "]"
///
/// It moves `path` to the part that is named, and gives how many more elements a range covers.
inline std::size_t Parser::designation(List<Filling>& path) {
  while (path.size() > 1) path.pop_back();
  for (;; path.push_back(enter(c_, path.back()))) {
    std::size_t more = 0;
    if (in_.accept(".")) {
      const std::string_view word = name().text;
      for (;; path.push_back(enter(c_, path.back()))) {
        Filling& level = path.back();
        level.index = find_member(c_, level.type, word);
        if (!level.type.record->members[level.index].name.empty()) break;
      }
    } else {
      in_.expect("[");
      const std::size_t first = constant_integer("a designator").integer;
      const std::size_t last = in_.accept("...") ? constant_integer("a designator").integer : first;
      in_.expect("]");
      Filling& level = path.back();
      if (!level.type.is_array() || last < first || last >= level.part_count()) {
        c_.fail({"the designator names no element of ", describe(level.type)});
      }
      level.index = first;
      more = last - first;
    }
    if (more != 0 || (!in_.is(".") && !in_.is("["))) {
      in_.expect("=");
      return more;
    }
  }
}

/// C compilers only warn of an element that has no place, and never evaluate it.
inline void Parser::skip_excess(const Type& type) {
  std::size_t open = 0;
  do {
    const std::string_view word = in_.next().text;
    if (is_listed(word, "( [ {")) ++open;
    if (open != 0 && is_listed(word, ") ] }")) --open;
  } while (open != 0 || (!in_.is(",") && !in_.is("}")));
  in_.warn({"the initialiser has too many elements for ", describe(type)});
}

/// compound_literal = braced_list | braced_value
///
/// In a function it is an object. Elsewhere an array is constant data, and anything else is a value.
inline Expr Parser::compound_literal(Type type) {
  if (!type.is_aggregate() && !type.is_numeric() && !type.is_pointer()) {
    c_.fail({"a compound literal cannot be a ", describe(type)});
  }
  Initializer initial = initializer(type);
  if (type.is_vector() || (c_.in_static_initializer && !type.is_aggregate())) return *initial.value;
  const bool is_object = !c_.in_static_initializer && function_ != nullptr;
  if (!is_object && type.is_array()) {
    if (!is_static(initial)) c_.fail({"the compound literal is not constant"});
    type.space = Space::constant;
    return anonymous_data(c_, type, std::move(initial));
  }
  if (is_object && type.space != Space::private_memory) {
    c_.fail({"a compound literal in a function cannot be ", keyword_of(type.space)});
  }
  Variable& variable = new_variable(c_, "literal", is_object ? type : unqualified(type), in_.last());
  variable.has_initializer = true;
  variable.initializer = std::move(initial);
  if (is_object) {
    variable.serial = ++c_.serials;
    function_->compound_literals.push_back(&variable);
  }
  Expr e = reference_to(variable);
  e.kind = Expr::Kind::compound_literal;
  e.is_lvalue = is_object;
  e.is_static = !is_object && is_static(variable.initializer);
  return e;
}

}  // namespace gputools::detail::syntax

#endif
