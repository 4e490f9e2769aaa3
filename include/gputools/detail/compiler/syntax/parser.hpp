#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSER_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_PARSER_HPP

// The recursive-descent parser. Its parts are defined in the parse_*.hpp files, one for each area of the grammar.

#include <gputools/detail/compiler/syntax/context.hpp>
#include <gputools/detail/compiler/syntax/expression.hpp>
#include <gputools/detail/compiler/syntax/initializer.hpp>
#include <gputools/detail/compiler/syntax/scopes.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/compiler/text/name_index.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

struct Attributes {
  std::size_t alignment = 0;
  std::size_t vector_lanes = 0;
  std::array<std::size_t, 3> required_group{};
  const char* inlining = nullptr;
  bool is_packed = false;
  bool is_overloadable = false;
  Code unroll{};
};

/// The words at the start of a declaration.
struct Specifiers {
  Type type{};
  Attributes attributes{};
  std::string_view storage{};
  bool is_kernel = false;
};

struct Declarator {
  const Token* name = nullptr;
  Type type{};  ///< For a function, its result.
  Attributes attributes{};
  bool is_function = false;
  List<Variable> parameters{};
};

enum class Keyword : std::uint8_t { type, qualifier, storage, other, none };

class Parser {
 public:
  explicit Parser(Context& context) : c_(context), in_(context.in) {
    add_keywords(Keyword::type,
                 "void bool _Bool char short int long half float double signed __signed __signed__ unsigned struct "
                 "union enum typeof __typeof __typeof__ __attribute__ __attribute ");
    add_keywords(Keyword::qualifier,
                 "const __const __const__ volatile __volatile __volatile__ restrict __restrict __restrict__ global "
                 "__global local __local constant __constant private __private read_only __read_only write_only "
                 "__write_only read_write __read_write ");
    add_keywords(Keyword::storage, "typedef extern static auto register inline __inline __inline__ kernel __kernel ");
    add_keywords(Keyword::other,
                 "if else while do for switch case default break continue return goto sizeof vec_step _Alignof "
                 "__alignof __alignof__ __asm __asm__ true false _Static_assert __extension__ ");
  }

  /// Reads the whole source into the context.
  void program();

 private:
  /// One step from a declaration's base type towards its name.
  struct Derivation {
    enum class Kind : std::uint8_t { pointer, array, function } kind;
    Type qualifiers{};
    std::size_t count = 0;
  };

  /// Where `break`, `continue`, `case` and `return` may stand.
  struct Flow {
    bool in_loop = false;
    bool in_expression = false;
    Type switched{};  ///< `void` outside a switch.
  };

  void add_keywords(Keyword kind, std::string_view words) {
    for (std::size_t end = words.find(' '); end != std::string_view::npos; end = words.find(' ')) {
      keywords_.add(words.substr(0, end));
      words.remove_prefix(end + 1);
    }
    keyword_ends_[static_cast<std::size_t>(kind)] = keywords_.size();
  }

  [[nodiscard]] Keyword keyword(const Token& token) const {
    const std::size_t number = keywords_.find(token.text);
    std::size_t kind = 0;
    while (kind < keyword_ends_.size() && number >= keyword_ends_[kind]) ++kind;
    return static_cast<Keyword>(kind);
  }

  [[nodiscard]] bool is_name(const Token& token) const {
    return token.kind == TokenKind::identifier && keyword(token) == Keyword::none;
  }

  const Token& name() {
    if (!is_name(in_.peek())) in_.expected("a name");
    if (in_.peek().text.size() > name_limit)
      in_.exceed(in_.peek(), {"a name is longer than ", name_limit, " characters"});
    return in_.next();
  }

  /// `word` without the underscores of its alternative spellings.
  static std::string_view plain(std::string_view word) {
    if (word.starts_with("__")) word.remove_prefix(2);
    if (word.ends_with("__")) word.remove_suffix(2);
    return word;
  }

  void open_scope() {
    symbols_.open();
    tags_.open();
  }

  void close_scope() {
    symbols_.close();
    tags_.close();
  }

  void declare(const Token& name, const Symbol& symbol) {
    if (symbols_.find_innermost(name.text) != nullptr) in_.fail(name, {'\'', name.text, "' is declared twice"});
    symbols_.add(name.text, symbol);
  }

  // parse_type.hpp
  bool find_type(std::string_view word, Type& type);
  bool starts_type(const Token& token);
  void attributes(Attributes& found);
  void attribute(Attributes& found);
  void qualifier(Type& type);
  Specifiers specifiers();
  Type basic_type(std::string_view base, std::string_view sign, std::size_t longs, bool has_int);
  Type tagged_type(std::string_view word);
  void members(Record& record);
  Type enumerators();
  Type type_or_operand();
  void derivations(Declarator& result, List<Derivation>& steps);
  Derivation array_suffix();
  List<Variable> parameters();
  Declarator declarator(const Specifiers& base);
  Type type_name();

  // parse_expression.hpp
  Expr expression();
  Expr assignment();
  Expr conditional_chain();
  Expr binary_chain();
  Expr prefixed();
  Expr measure(std::string_view op);
  Expr after_type(const Type& type);
  Expr postfixed(Expr e);
  Expr primary();
  Expr identifier(bool is_bracketed);
  Expr offset_of();
  Expr strings();
  Expr constant_integer(const char* what);
  List<Expr> arguments();

  // parse_initializer.hpp
  Expr braced_value(const Type& type);
  Initial initializer(Type& type, Expr& known);
  void braced_list(InitializerTree& tree, const InitializerTree::Level& whole);
  std::size_t designation(InitializerTree& tree, List<InitializerTree::Level>& path);
  void skip_excess(const Type& type);
  Expr compound_literal(Type type);

  // parse_statement.hpp
  Code block_items(Expr* result = nullptr);
  Code block();
  Code substatement();
  Code labels();
  Code case_label();
  Code statement(Expr* result = nullptr);
  Code unroll_hint();
  Code test();
  Code if_ladder();
  Code for_start();
  Code loop(std::string_view word);
  Code switch_statement();
  Code jump(std::string_view word);
  Code assembly();
  Code assembly_operands(bool are_outputs);
  Expr statement_expression();

  // parse_declaration.hpp
  bool starts_declaration();
  Code declaration();
  void static_assertion();
  void declare_type(const Declarator& d);
  Entity& declare_function(const Specifiers& base, const Declarator& d);
  void function_body(Entity& function, const Declarator& d);
  void check_variable(const Specifiers& base, const Declarator& d);
  void declare_constant(const Specifiers& base, Declarator& d);
  Code declare_variable(Declarator& d);

  Context& c_;
  Cursor& in_;
  NameIndex keywords_;
  std::array<std::size_t, 4> keyword_ends_{};
  Scopes symbols_;
  Scopes tags_;
  Scopes linked_;  // Functions and constants of the file, also those first declared in a block.
  Entity* function_ = nullptr;
  Code temporaries_;  // The storage of the function's compound literals.
  Flow flow_;
  std::size_t ranged_cases_ = 0;
};

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
