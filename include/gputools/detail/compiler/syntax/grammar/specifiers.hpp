#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_SPECIFIERS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_SPECIFIERS_HPP

// The words that start a declaration, with the structs, unions and enums among them.

#include <gputools/detail/compiler/syntax/grammar/parser.hpp>
#include <gputools/detail/compiler/syntax/typing/constants.hpp>
#include <gputools/detail/compiler/syntax/typing/layout.hpp>
#include <gputools/detail/compiler/syntax/typing/names.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/list.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gputools::detail::syntax {

/// Whether `word` is a typedef, or one of the types that OpenCL C predefines.
inline bool Parser::find_type(std::string_view word, Type& type) {
  const Symbol* symbol = symbols_.find(word);
  type = symbol != nullptr ? symbol->expr.type : predefined_type(word, c_.dialect.version);
  return symbol != nullptr ? symbol->kind == Symbol::Kind::type : !type.is_void();
}

inline bool Parser::starts_type(const Token& token) {
  Type type;
  return token.kind == TokenKind::identifier && (keyword(token) <= Keyword::storage || find_type(token.text, type));
}

/// The type that keywords such as `unsigned long int` name together.
inline Type basic_type(Context& c, std::string_view base, std::string_view sign, std::size_t longs, bool has_int) {
  const bool is_integer = base.empty() || base == "char" || base == "short";
  if (longs > (base.empty() ? 2U : 0U) || (!is_integer && !sign.empty()) ||
      (has_int && !base.empty() && base != "short")) {
    c.fail({"these words name no type of OpenCL C"});
  }
  if (is_integer)
    return number_type(integer_of(base == "char" ? 1 : base == "short" ? 2 : longs != 0 ? 8 : 4, sign != "unsigned"));
  if (base == "bool" || base == "_Bool") return bool_type;
  return named_number_type(base);
}

/// specifiers = (attributes | qualifier | storage | type_word | type's name | tagged_type | "typeof" type_or_operand)*
/// storage    = "typedef" | "extern" | "static" | "inline" | "kernel"
/// type_word  = "void" | "bool" | "char" | "short" | "int" | "long" | "half" | "float" | "double" | "signed" |
/// "unsigned"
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
    fail_undeclared(c_, in_.peek(), "the type ", in_.peek().text);
  }
  Type& type = found.type;
  if (!is_named) type = basic_type(c_, base, sign, longs, has_int);
  if (qualifiers.space == Space::private_memory) qualifiers.space = type.space;
  if (type.space != Space::private_memory && type.space != qualifiers.space) c_.fail({"a type has one address space"});
  qualifiers.says_private |= type.says_private;
  type = part_of(qualifiers, type);
  type.is_restrict |= qualifiers.is_restrict;
  if (qualifiers.access != Access::read_only) {
    if (!type.is_image()) c_.fail({"only an image can be ", keyword_of(qualifiers.access)});
    type.access = qualifiers.access;
  }
  return found;
}

/// qualifier = "const" | "volatile" | "restrict" | "read_only" | "write_only" | "read_write"
///           | "private" | "global" | "constant" | "local" | "generic"
inline void Parser::qualifier(Type& type) {
  const std::string_view word = plain(in_.next().text);
  type.is_const |= word == "const";
  type.is_volatile |= word == "volatile";
  type.is_restrict |= word == "restrict";
  if (word == "write_only") type.access = Access::write_only;
  if (word == "read_write") {
    if (c_.dialect.version < 200) c_.fail({"read_write is not part of OpenCL C 1.2", needs_version_2});
    type.access = Access::read_write;
  }
  type.says_private |= word == "private";
  for (const Space space : {Space::private_memory, Space::global, Space::constant, Space::local, Space::generic}) {
    if (word != keyword_of(space)) continue;
    if (type.space != Space::private_memory && type.space != space) c_.fail({"a type has one address space"});
    type.space = space;
  }
}

/// tagged_type = ("struct" | "union") attributes (name | name? members attributes)
///             | "enum" attributes (name | name? enumerators attributes)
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
    if (!tag.empty()) tags_.add(tag, {Symbol::Kind::type, {.type = type}});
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

/// members = "{" (static_assertion | specifiers (declarator ("," declarator)*)? ";" | ";")* "}"
inline void Parser::members(Record& record) {
  record.is_open = true;
  in_.expect("{");
  while (!in_.accept("}")) {
    if (in_.accept(";")) continue;
    if (in_.is("_Static_assert")) {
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

/// enumerators = "{" (enumerator ("," enumerator)* ","?)? "}"
/// enumerator  = name attributes ("=" constant_integer)?
///
/// As in Clang, an enum is unsigned unless an enumerator is negative, while the enumerators are `int` where they fit.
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

/// type_or_operand = "(" type_name ")" | prefixed
///
/// It follows `sizeof` or `typeof`, so the operand is never evaluated.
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

}  // namespace gputools::detail::syntax

#endif
