#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_INITIALIZER_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_INITIALIZER_HPP

// Initialisers and compound literals.

#include <gputools/detail/compiler/syntax/initializer.hpp>
#include <gputools/detail/compiler/syntax/objects.hpp>
#include <gputools/detail/compiler/syntax/parser.hpp>
#include <gputools/detail/compiler/syntax/values.hpp>
#include <gputools/detail/compiler/syntax/vectors.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

/// `{...}` for a scalar or a vector.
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
  if (!type.is_vector() || (parts.size() == 1 && is_zero(parts[0]))) {
    if (parts.size() > 1) in_.warn({"the initialiser has too many elements"});
    return convert(c_, parts[0], type, "the initialiser");
  }
  for (Expr& part : parts) part = component(c_, part, type);
  return vector_from(c_, type, parts);
}

/// Completes an array `type` that has no length. `known` becomes the value, unless that is in a list.
inline Initial Parser::initializer(Type& type, Expr& known) {
  if (type.is_aggregate() && in_.is("{")) {
    if (type.is_record() && !type.record->is_complete) c_.fail({describe(type), " is not defined"});
    InitializerTree tree(c_);
    braced_list(tree, {0, type, 0});
    if (type.is_array() && type.count == 0) {
      if (tree.length() == 0) c_.fail({"an array's length must be positive"});
      type.count = array_of(c_, *type.target, tree.length()).count;
    }
    return tree.finish(type);
  }
  if (!type.is_array()) {
    known = in_.is("{") ? braced_value(type) : convert(c_, assignment(), type, "the initialiser");
    return {operand(c_, known), known.is_static};
  }

  const Expr e = assignment();
  if (!takes_string(type, e)) c_.fail({"an array is initialised by a list in braces, or by a string"});

  if (type.count == 0) type.count = e.type.count;
  known.string = e.string.substr(0, type.count);
  return {string_initializer(c_, type, e.string), true};
}

/// Moves `path` to the part that the designators name. Gives how many more elements a `[first ... last]` covers.
inline std::size_t Parser::designation(InitializerTree& tree, List<InitializerTree::Level>& path) {
  while (path.size() > 1) path.pop_back();
  for (;; path.push_back(tree.enter(path.back()))) {
    std::size_t more = 0;
    if (in_.accept(".")) {
      const std::string_view word = name().text;
      for (;; path.push_back(tree.enter(path.back()))) {
        InitializerTree::Level& level = path.back();
        level.index = find_member(c_, level.type, word);
        if (!level.type.record->members[level.index].name.empty()) break;
      }
    } else {
      in_.expect("[");
      const std::size_t first = constant_integer("a designator").integer;
      const std::size_t last = in_.accept("...") ? constant_integer("a designator").integer : first;
      in_.expect("]");
      const Type& type = path.back().type;
      if (!type.is_array() || last < first || last >= InitializerTree::part_count(type)) {
        c_.fail({"the designator names no element of ", describe(type)});
      }
      path.back().index = first;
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

inline void Parser::braced_list(InitializerTree& tree, const InitializerTree::Level& whole) {
  using Tree = InitializerTree;
  const Cursor::Nested nested(in_);
  in_.expect("{");
  tree.clear(whole.node);
  List<Tree::Level> path;
  path.push_back(whole);
  const auto is_full = [&] { return path.back().index >= Tree::part_count(path.back().type); };
  while (!in_.is("}")) {
    std::size_t more = in_.is(".") || in_.is("[") ? designation(tree, path) : 0;
    while (is_full() && path.size() > 1) {
      path.pop_back();
      Tree::advance(path.back());
    }
    if (is_full()) {
      skip_excess(whole.type);
      if (!in_.accept(",")) break;
      continue;
    }
    Tree::Level part = tree.enter(path.back());
    if (in_.is("{") && part.type.is_aggregate() && more == 0) {
      braced_list(tree, part);
    } else {
      if (more != 0 && part.type.is_aggregate()) c_.fail({"a range of arrays or structs cannot be designated"});
      Expr e = in_.is("{") ? braced_value(part.type) : assignment();
      if (takes_string(whole.type, e) && tree.is_first(whole)) {
        part = whole;
        if (part.type.count == 0) part.type.count = e.type.count;
        path.back().index = SIZE_MAX - 1;
      }
      while (part.type.is_aggregate() && !takes_string(part.type, e) &&
             !(e.type.is_record() && same(e.type, part.type))) {
        path.push_back(part);
        part = tree.enter(part);
      }
      if (!part.type.is_array()) e = convert(c_, e, part.type, "the initialiser");
      tree.set(part, e);
      if (more != 0 && !e.is_static) c_.fail({"a designated range needs a constant"});
      for (; more != 0; --more) {
        Tree::advance(path.back());
        tree.set(tree.enter(path.back()), e);
      }
    }
    Tree::advance(path.back());
    if (!in_.accept(",")) break;
  }
  in_.expect("}");
}

/// In a function it is an object, which the function holds from its start.
inline Expr Parser::compound_literal(Type type) {
  if (innermost(type).scalar == Scalar::f16 || (!type.is_aggregate() && !type.is_numeric() && !type.is_pointer())) {
    c_.fail({"a compound literal cannot be a ", describe(type)});
  }
  Expr e;
  const Initial initial = initializer(type, e);
  if (type.is_vector() || (c_.in_static_initializer && !type.is_aggregate())) return e;
  if (c_.in_static_initializer || function_ == nullptr) {
    if (!type.is_array())
      return {
          .type = unqualified(type), .code = c_.join({spell(c_, type), initial.code}), .is_static = initial.is_static};
    if (!initial.is_static) c_.fail({"the compound literal is not constant"});
    type.space = Space::constant;
    return anonymous_data(c_, type, initial.code);
  }
  if (type.space != Space::private_memory)
    c_.fail({"a compound literal in a function cannot be ", name_of(type.space)});
  const std::string holder = unique_name(c_, "literal");
  temporaries_ = c_.join({temporaries_, " struct { ", spell(c_, type, "value"), "; } ", holder, ";"});
  e = {.type = type,
       .code = c_.join({"(", holder, " = decltype(", holder, "){", initial.code, "}).value"}),
       .is_lvalue = true};
  return e;
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
