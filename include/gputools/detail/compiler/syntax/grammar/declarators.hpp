#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_DECLARATORS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_DECLARATORS_HPP

// Declarators, which derive pointers, arrays and functions from a type, and attributes.

#include <gputools/detail/compiler/syntax/grammar/parser.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::syntax {

/// attributes = ("__attribute__" "(" "(" attribute? ("," attribute?)* ")" ")")*
inline void Parser::attributes(Attributes& found) {
  while (in_.accept("__attribute__") || in_.accept("__attribute")) {
    in_.expect("(");
    in_.expect("(");
    do {
      if (in_.peek().kind == TokenKind::identifier) attribute(found);
    } while (in_.accept(","));
    in_.expect(")");
    in_.expect(")");
  }
}

/// attribute = identifier ("(" its arguments ")")?
inline void Parser::attribute(Attributes& found) {
  const std::string_view word = plain(in_.next().text);
  const bool has_arguments = in_.accept("(");
  if (word == "aligned") {
    const std::uint64_t bytes = has_arguments ? constant_integer("an alignment").integer : 16;
    if (!std::has_single_bit(bytes) || bytes > 8192) c_.fail({"an alignment must be a power of two up to 8192"});
    if (bytes > found.alignment) found.alignment = bytes;
  } else if (word == "reqd_work_group_size" && has_arguments) {
    for (std::size_t& size : found.required_group) {
      if (&size != found.required_group.data()) in_.expect(",");
      size = constant_integer("a work-group size").integer;
      if (size == 0 || size > 65536) c_.fail({"reqd_work_group_size takes sizes from 1 to 65536"});
    }
  } else if (word == "ext_vector_type" && has_arguments) {
    found.vector_length = constant_integer("a vector's length").integer;
    if (!is_vector_length(found.vector_length)) c_.fail({"a vector has 2, 3, 4, 8 or 16 components"});
  } else if (word == "intel_reqd_sub_group_size" && has_arguments) {
    found.sub_group_size = constant_integer("a sub-group size").integer;
  } else if (word == "opencl_unroll_hint") {
    const std::size_t count = has_arguments ? constant_integer("an unroll count").integer : 0;
    found.unroll = count == 0 ? "unroll" : c_.keep(concat({"unroll ", count}));
  } else if (is_listed(word, "vector_size mode cleanup address_space alias transparent_union ms_struct enable_if")) {
    c_.fail({"the attribute ", word, " is not supported"});
  } else {
    found.is_packed |= word == "packed";
    found.is_overloadable |= word == "overloadable";
    if (word == "noinline") found.inlining = Inlining::never;
    if (word == "always_inline") found.inlining = Inlining::always;
    // The rest are hints, which change no result.
    std::string hint = concat({word, has_arguments ? "(" : ""});
    for (std::size_t open = 0; has_arguments && (open != 0 || !in_.is(")"));) {
      if (in_.is("(")) ++open;
      if (in_.is(")")) --open;
      append(hint, {in_.next().text, ' '});
    }
    if (!is_listed(word, "packed overloadable noinline always_inline") && found.hints.size() < name_limit) {
      append(found.hints, {hint, has_arguments ? ")," : ","});
    }
  }
  if (has_arguments) in_.expect(")");
}

/// The pointer that a declarator derives. From OpenCL C 2.0 on it is generic, unless `target` names an address space.
inline Type Parser::pointer_from(Type target) {
  if (c_.dialect.version >= 200 && target.space == Space::private_memory && !target.says_private)
    target.space = Space::generic;
  return pointer_to(c_, target);
}

/// declarator = derivations attributes
inline Declarator Parser::declarator(const Specifiers& base) {
  Declarator result{.type = base.type, .attributes = base.attributes};
  List<Derivation> steps;
  derivations(result, steps);
  attributes(result.attributes);
  Type& type = result.type;
  if (result.attributes.vector_length != 0) {
    if (!type.is_arithmetic() || type.is_bool()) c_.fail({"there is no vector of ", describe(type)});
    type.components = static_cast<std::uint8_t>(result.attributes.vector_length);
  }
  for (; !steps.empty(); steps.pop_back()) {
    const Derivation& step = steps.back();
    if (step.kind == Derivation::Kind::function) continue;
    type = step.kind == Derivation::Kind::array ? array_of(c_, type, step.count)
                                                : part_of(step.qualifiers, pointer_from(type));
    type.is_restrict = step.qualifiers.is_restrict;
  }
  return result;
}

/// derivations = attributes "*" (attributes | qualifier)* derivations
///             | attributes (name | "(" derivations ")")? ("[" array_suffix | "(" parameters)*
///
/// It adds `steps` in the order from the name outwards.
inline void Parser::derivations(Declarator& result, List<Derivation>& steps) {
  const Cursor::Nested nested(in_);
  attributes(result.attributes);
  if (in_.is("^")) in_.fail_here({"there is no support for blocks on CUDA"});
  if (in_.accept("*")) {
    Derivation pointer{Derivation::Kind::pointer};
    for (attributes(result.attributes); keyword(in_.peek()) == Keyword::qualifier; attributes(result.attributes)) {
      qualifier(pointer.qualifiers);
    }
    derivations(result, steps);
    steps.push_back(pointer);
    return;
  }
  if (is_name(in_.peek())) {
    result.name = &name();
  } else if (in_.is("(") && in_.peek_second().text != ")" && !starts_type(in_.peek_second())) {
    in_.next();
    derivations(result, steps);
    in_.expect(")");
  }
  while (in_.is("[") || in_.is("(")) {
    if (in_.next().text == "[") {
      steps.push_back(array_suffix());
      continue;
    }
    if (!steps.empty()) c_.fail({"OpenCL C has no pointers to functions"});
    steps.push_back({Derivation::Kind::function});
    result.is_function = true;
    result.parameters = parameters();
  }
}

/// array_suffix = ("static" | qualifier)* constant_integer? "]"
inline Parser::Derivation Parser::array_suffix() {
  Derivation step{Derivation::Kind::array};
  while (in_.accept("static") || keyword(in_.peek()) == Keyword::qualifier) {
    if (keyword(in_.peek()) == Keyword::qualifier) qualifier(step.qualifiers);
  }
  if (!in_.is("]")) {
    const Expr length = constant_integer("an array's length");
    if (is_negative(length) || length.integer == 0) c_.fail({"an array's length must be positive"});
    step.count = length.integer;
  }
  in_.expect("]");
  return step;
}

/// parameters = ("void" | specifiers declarator ("," specifiers declarator)*)? ")"
inline List<Variable*> Parser::parameters() {
  List<Variable*> list;
  if (in_.accept(")")) return list;
  do {
    if (in_.is("...")) in_.fail_here({"OpenCL C has no variadic functions"});
    const Specifiers base = specifiers();
    const Declarator d = declarator(base);
    Type type = d.type;
    if (d.is_function) c_.fail({"OpenCL C has no pointers to functions"});
    if (type.is_void() && d.name == nullptr && list.empty() && in_.is(")")) break;
    if (type.is_array()) {
      type = pointer_from(element_of(type));
      type.is_restrict = d.type.is_restrict;
    }
    if (type.is_void() || type.space != Space::private_memory || !base.storage.empty()) {
      c_.fail({"a parameter cannot be a ", base.storage, base.storage.empty() ? "" : " ", describe(type)});
    }
    list.push_back(d.name == nullptr ? &new_variable(c_, "", type, in_.last())
                                     : &new_variable(c_, d.name->text, type, *d.name));
  } while (in_.accept(","));
  in_.expect(")");
  return list;
}

/// type_name = specifiers declarator, with no name
inline Type Parser::type_name() {
  const Specifiers base = specifiers();
  const Declarator d = declarator(base);
  if (d.name != nullptr || d.is_function || !base.storage.empty()) c_.fail({"expected a type alone"});
  return d.type;
}

}  // namespace gputools::detail::syntax

#endif
