#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_TYPE_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSE_TYPE_HPP

// Specifiers, attributes, structs, enums and declarators.

#include <gputools/detail/compiler/syntax/layout.hpp>
#include <gputools/detail/compiler/syntax/parser.hpp>
#include <gputools/detail/compiler/syntax/values.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

inline bool Parser::find_type(std::string_view word, Type& type) {
  const Symbol* symbol = symbols_.find(word);
  type = symbol != nullptr ? symbol->expr.type : predefined_type(word);
  return symbol != nullptr ? symbol->kind == Symbol::Kind::type : !type.is_void();
}

inline bool Parser::starts_type(const Token& token) {
  Type type;
  return token.kind == TokenKind::identifier && (keyword(token) <= Keyword::storage || find_type(token.text, type));
}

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
    found.vector_lanes = constant_integer("a vector's length").integer;
    if (!is_vector_length(found.vector_lanes)) c_.fail({"a vector has 2, 3, 4, 8 or 16 components"});
  } else if (word == "opencl_unroll_hint") {
    const std::size_t count = has_arguments ? constant_integer("an unroll count").integer : 0;
    found.unroll = count == 0 ? c_.join({"_Pragma(\"unroll\") "}) : c_.join({"_Pragma(\"unroll ", count, "\") "});
  } else if (is_listed(word, "vector_size mode cleanup address_space alias transparent_union ms_struct enable_if")) {
    c_.fail({"the attribute ", word, " is not supported"});
  } else {
    // The rest are hints, which change no result.
    found.is_packed |= word == "packed";
    found.is_overloadable |= word == "overloadable";
    if (word == "noinline") found.inlining = "__noinline__ ";
    if (word == "always_inline") found.inlining = "__forceinline__ ";
    for (std::size_t open = 0; has_arguments && (open != 0 || !in_.is(")")); in_.next()) {
      if (in_.is("(")) ++open;
      if (in_.is(")")) --open;
    }
  }
  if (has_arguments) in_.expect(")");
}

inline void Parser::qualifier(Type& type) {
  const std::string_view word = plain(in_.next().text);
  type.is_const |= word == "const";
  type.is_volatile |= word == "volatile";
  type.is_restrict |= word == "restrict";
  if (word == "write_only") type.access = Access::write_only;
  if (word == "read_write") c_.fail({"read_write images are not part of OpenCL C 1.2"});
  for (const Space space : {Space::private_memory, Space::global, Space::constant, Space::local}) {
    if (word != name_of(space)) continue;
    if (type.space != Space::private_memory && type.space != space) c_.fail({"a type has one address space"});
    type.space = space;
  }
}

inline Type Parser::basic_type(std::string_view base, std::string_view sign, std::size_t longs, bool has_int) {
  const bool is_integer = base.empty() || base == "char" || base == "short";
  if (longs > (base.empty() ? 2U : 0U) || (!is_integer && !sign.empty()) ||
      (has_int && !base.empty() && base != "short")) {
    c_.fail({"these words name no type of OpenCL C"});
  }
  if (is_integer)
    return number_type(integer_of(base == "char" ? 1 : base == "short" ? 2 : longs != 0 ? 8 : 4, sign != "unsigned"));
  if (base == "bool" || base == "_Bool") return bool_type;
  return base == "half" ? number_type(Scalar::f16) : predefined_type(base);
}

inline Specifiers Parser::specifiers() {
  const Cursor::Nested nested(in_);
  Specifiers found;
  Type qualifiers;
  std::string_view base;
  std::string_view sign;
  std::size_t longs = 0;
  bool has_int = false;
  bool is_named = false;
  const auto is_basic = [&] { return !base.empty() || !sign.empty() || longs != 0 || has_int; };
  for (attributes(found.attributes);; attributes(found.attributes)) {
    const Keyword kind = keyword(in_.peek());
    if (kind == Keyword::qualifier) {
      qualifier(qualifiers);
      continue;
    }
    if (kind > Keyword::storage) {
      if (is_named || is_basic() || !find_type(in_.peek().text, found.type)) break;
      in_.next();
      is_named = true;
      continue;
    }
    const std::string_view word = plain(in_.next().text);
    if (kind == Keyword::storage) {
      found.is_kernel |= word == "kernel";
      if (word == "kernel" || word == "inline") continue;
      if (!found.storage.empty()) c_.fail({word, " cannot be combined with ", found.storage});
      if (word == "auto" || word == "register") c_.fail({"OpenCL C has no storage class ", word});
      found.storage = word;
    } else if (is_named) {
      c_.fail({"expected ';' or a name before '", word, '\''});
    } else if (is_listed(word, "struct union enum typeof") && !is_basic()) {
      found.type = word == "typeof" ? type_or_operand() : tagged_type(word);
      is_named = true;
    } else if (word == "long") {
      ++longs;
    } else if (word == "int" && !has_int) {
      has_int = true;
    } else if (word.ends_with("signed") && sign.empty()) {
      sign = word;
    } else if (base.empty() && is_listed(word, "void bool _Bool char short half float double")) {
      base = word;
    } else {
      c_.fail({"these words name no type of OpenCL C"});
    }
  }
  if (!is_named && !is_basic()) {
    if (!is_name(in_.peek())) in_.expected("a type");
    const std::string_view word = in_.peek().text;
    const bool is_missing = word.starts_with("half") || word.starts_with("image");
    in_.fail_here({"the type '", word, is_missing ? "' is not supported" : "' is not declared"});
  }
  Type& type = found.type;
  if (!is_named) type = basic_type(base, sign, longs, has_int);
  if (qualifiers.space == Space::private_memory) qualifiers.space = type.space;
  if (type.space != Space::private_memory && type.space != qualifiers.space) c_.fail({"a type has one address space"});
  type = part_of(qualifiers, type);
  type.is_restrict |= qualifiers.is_restrict;
  if (qualifiers.access == Access::write_only) {
    if (!type.is_image()) c_.fail({"only an image can be write_only"});
    type.access = Access::write_only;
  }
  return found;
}

inline Type Parser::tagged_type(std::string_view word) {
  Attributes found;
  attributes(found);
  const std::string_view tag = in_.is("{") ? "" : name().text;
  const bool defines = in_.is("{");
  const Symbol* known = defines || in_.is(";") ? tags_.find_innermost(tag) : tags_.find(tag);
  Type type = known != nullptr ? known->expr.type : Type{};
  if (known != nullptr) {
    const std::string_view was = !type.is_record() ? "enum" : type.record->is_union ? "union" : "struct";
    if (was != word) c_.fail({'\'', tag, "' was declared with ", was, ", not ", word});
    if (defines && (!type.is_record() || type.record->is_open)) c_.fail({word, ' ', tag, " is defined twice"});
  } else {
    if (word == "enum" && !defines) c_.fail({"enum ", tag, " is not defined"});
    type = word == "enum" ? enumerators()
                          : Type{.kind = Type::Kind::record, .record = &new_record(c_, tag, word == "union")};
    if (!tag.empty()) tags_.add(tag, {Symbol::Kind::type, {type}});
  }
  if (!defines) return type;
  const std::size_t packing = in_.packing();
  if (type.is_record()) members(*type.record);
  attributes(found);
  if (type.is_record()) {
    lay_out(c_, *type.record, found.is_packed, found.alignment, packing);
  } else if (found.is_packed || found.alignment != 0) {
    c_.fail({"a packed or aligned enum is not supported"});
  }
  return type;
}

inline void Parser::members(Record& record) {
  record.is_open = true;
  in_.expect("{");
  while (!in_.accept("}")) {
    if (in_.accept(";")) continue;
    if (in_.accept("_Static_assert")) {
      static_assertion();
      continue;
    }
    in_.accept("__extension__");
    const bool is_tagged = keyword(in_.peek()) != Keyword::none;
    const Specifiers base = specifiers();
    if (!base.storage.empty()) c_.fail({"a member cannot be ", base.storage});
    if (in_.accept(";")) {
      if (is_tagged && base.type.is_record() && base.type.record->tag.empty()) add_member(c_, record, {"", base.type});
      continue;
    }
    do {
      const Declarator d = declarator(base);
      if (in_.is(":")) c_.fail({"OpenCL C has no bit-fields"});
      if (d.name == nullptr || d.is_function) in_.expected("a member's name");
      add_member(c_, record, {d.name->text, d.type, d.attributes.alignment, 0, d.attributes.is_packed});
    } while (in_.accept(","));
    if (!in_.is("}")) in_.expect(";");
  }
}

/// As in clang, an enum is unsigned unless an enumerator is negative, while the enumerators are `int` where they fit.
inline Type Parser::enumerators() {
  in_.expect("{");
  List<const Token*> large;
  std::uint64_t next = 0;
  bool has_negative = false;
  bool is_long = false;
  do {
    if (in_.is("}")) break;
    const Token& enumerator = name();
    Attributes ignored;
    attributes(ignored);
    if (in_.accept("=")) next = constant_integer("an enumerator's value").integer;
    const auto number = static_cast<std::int64_t>(next);
    const bool fits = number >= INT32_MIN && number <= INT32_MAX;
    has_negative |= number < 0;
    is_long |= !fits && next > UINT32_MAX;
    if (!fits) large.push_back(&enumerator);
    const Type type = fits ? int_type : next <= UINT32_MAX ? number_type(Scalar::u32) : long_type;
    declare(enumerator, {.expr = integer_constant(c_, type, next++)});
  } while (in_.accept(","));
  in_.expect("}");
  const Type type = number_type(integer_of(is_long || (has_negative && !large.empty()) ? 8 : 4, has_negative));
  for (const Token* enumerator : large) {
    Expr& e = symbols_.find(enumerator->text)->expr;
    e = integer_constant(c_, type, e.integer);
  }
  return type;
}

/// The type that follows `sizeof` or `typeof`: that of an operand which is never evaluated, or one that is named.
inline Type Parser::type_or_operand() {
  Entity* const evaluator = c_.current;
  c_.current = nullptr;
  const bool is_bracketed = plain(in_.last().text) == "typeof";
  Type type;
  if (in_.is("(") && starts_type(in_.peek_second())) {
    in_.next();
    type = type_name();
    in_.expect(")");
    if (in_.is("{") || (type.is_vector() && in_.is("(") && !is_bracketed)) type = after_type(type).type;
  } else {
    if (is_bracketed && !in_.is("(")) in_.expected("'('");
    type = (is_bracketed ? primary() : prefixed()).type;
  }
  c_.current = evaluator;
  return type;
}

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

/// Adds steps in the order from the name outwards.
inline void Parser::derivations(Declarator& result, List<Derivation>& steps) {
  const Cursor::Nested nested(in_);
  attributes(result.attributes);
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

inline List<Variable> Parser::parameters() {
  List<Variable> list;
  if (in_.accept(")")) return list;
  do {
    if (in_.is("...")) in_.fail_here({"OpenCL C has no variadic functions"});
    const Specifiers base = specifiers();
    const Declarator d = declarator(base);
    Type type = d.type;
    if (d.is_function) c_.fail({"OpenCL C has no pointers to functions"});
    if (type.is_void() && d.name == nullptr && list.empty() && in_.is(")")) break;
    if (type.is_array()) {
      type = pointer_to(c_, element_of(type));
      type.is_restrict = d.type.is_restrict;
    }
    if (type.is_void() || type.scalar == Scalar::f16 || type.space != Space::private_memory || !base.storage.empty()) {
      c_.fail({"a parameter cannot be a ", base.storage, base.storage.empty() ? "" : " ", describe(type)});
    }
    list.push_back({d.name == nullptr ? "" : d.name->text, type});
  } while (in_.accept(","));
  in_.expect(")");
  return list;
}

inline Declarator Parser::declarator(const Specifiers& base) {
  Declarator result{.type = base.type, .attributes = base.attributes};
  List<Derivation> steps;
  derivations(result, steps);
  attributes(result.attributes);
  Type& type = result.type;
  if (result.attributes.vector_lanes != 0) {
    if (!type.is_arithmetic() || type.is_bool() || type.scalar == Scalar::f16)
      c_.fail({"there is no vector of ", describe(type)});
    type.lanes = static_cast<std::uint8_t>(result.attributes.vector_lanes);
  }
  for (; !steps.empty(); steps.pop_back()) {
    const Derivation& step = steps.back();
    if (step.kind == Derivation::Kind::function) continue;
    type = step.kind == Derivation::Kind::array ? array_of(c_, type, step.count)
                                                : part_of(step.qualifiers, pointer_to(c_, type));
    type.is_restrict = step.qualifiers.is_restrict;
  }
  return result;
}

inline Type Parser::type_name() {
  const Specifiers base = specifiers();
  const Declarator d = declarator(base);
  if (d.name != nullptr || d.is_function || !base.storage.empty()) c_.fail({"expected a type alone"});
  return d.type;
}

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
