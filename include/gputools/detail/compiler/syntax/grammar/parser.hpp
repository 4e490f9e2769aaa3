#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_PARSER_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_PARSER_HPP

// The recursive-descent parser. The other files of this folder define its parts, one for each area of the grammar.
// Each function has its rule above it, where "x" is a token, x? is optional, x* is repeated, and | is a choice.
// The parser reads tokens and keeps the scopes. It leaves types and conversions to the functions of typing/.

#include <gputools/detail/compiler/syntax/grammar/scopes.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/detail/compiler/syntax/typing/initializer.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/table.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gputools::detail::syntax {

struct Attributes {
  std::size_t alignment = 0;
  std::size_t vector_length = 0;
  std::array<std::size_t, 3> required_group{};
  Inlining inlining = Inlining::any;
  bool is_packed = false;
  bool is_overloadable = false;
  std::size_t sub_group_size = 0;
  std::string_view unroll{};
  std::string hints{};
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
  List<Variable*> parameters{};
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
    if (c_.dialect.version >= 200) add_keywords(Keyword::qualifier, "generic __generic ");
  }

  /// Reads the whole source into the context's unit.
  void program();

 private:
  using Statements = List<Statement>;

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

  // declarations.hpp
  bool starts_declaration();
  void declaration(Statements& out);
  void static_assertion();
  void declare_type(const Declarator& d);
  Function& declare_function(const Specifiers& base, const Declarator& d);
  void function_body(Function& function, const Declarator& d);

  // variables.hpp
  void variable_definition(const Specifiers& base, Declarator& d, Statements& out);
  void check_variable(const Specifiers& base, const Declarator& d);
  void data_definition(const Specifiers& base, const Declarator& d);
  Statement local_definition(const Declarator& d);

  // specifiers.hpp
  bool find_type(std::string_view word, Type& type);
  bool starts_type(const Token& token);
  Specifiers specifiers();
  void qualifier(Type& type);
  Type tagged_type(std::string_view word);
  void members(Record& record);
  Type enumerators();
  Type type_or_operand();

  // declarators.hpp
  void attributes(Attributes& found);
  void attribute(Attributes& found);
  Declarator declarator(const Specifiers& base);
  void derivations(Declarator& result, List<Derivation>& steps);
  Derivation array_suffix();
  List<Variable*> parameters();
  Type type_name();
  Type pointer_from(Type target);

  // initializers.hpp
  Initializer initializer(Type& type);
  Expr braced_value(const Type& type);
  void braced_list(const Filling& whole);
  void list_element(List<Filling>& path, std::size_t more);
  std::size_t designation(List<Filling>& path);
  void skip_excess(const Type& type);
  Expr compound_literal(Type type);

  // statements.hpp
  Statement block_items(bool gives_result = false);
  Statement block(bool gives_result = false);
  const Statement* body();
  void labels(Statements& out);
  Statement case_label();
  void statement(Statements& out, bool gives_result = false);
  std::string_view unroll_hint();
  const Expr* test();
  void ladder(Statement& s);
  void switch_statement(Statement& s);
  void loop(Statement& s);
  void for_clauses(Statement& s);
  void jump(Statement& s);
  void expression_statement(Statement& s, bool gives_result);
  Expr statement_expression();

  // assembly.hpp
  void assembly(Statement& s);
  void assembly_operand(Assembly& code, bool is_output);

  // expressions.hpp
  Expr expression();
  Expr assignment();
  Expr conditional_chain();
  Expr binary_chain();
  Expr prefixed();
  Expr measure();
  Expr after_type(const Type& type);
  List<Expr> arguments();
  Expr postfixed(Expr e);
  Expr primary();
  Expr strings();
  Expr identifier(bool is_bracketed);
  Expr offset_of();
  Expr constant_integer(const char* what);

  void add_keywords(Keyword kind, std::string_view words) {
    for (std::size_t end = words.find(' '); end != std::string_view::npos; end = words.find(' ')) {
      keywords_[words.substr(0, end)] = static_cast<std::size_t>(kind);
      words.remove_prefix(end + 1);
    }
  }

  [[nodiscard]] Keyword keyword(const Token& token) const {
    const std::size_t* found = token.kind == TokenKind::identifier ? keywords_.find(token.text) : nullptr;
    return found == nullptr ? Keyword::none : static_cast<Keyword>(*found);
  }

  [[nodiscard]] bool is_name(const Token& token) const {
    return token.kind == TokenKind::identifier && keyword(token) == Keyword::none;
  }

  /// name = an identifier that is no keyword
  const Token& name() {
    if (!is_name(in_.peek())) in_.expected("a name");
    if (in_.peek().text.size() > name_limit) {
      in_.exceed(in_.peek(), {"a name is longer than ", name_limit, " characters"});
    }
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

  Context& c_;
  Cursor& in_;
  Table<std::string_view, std::size_t> keywords_;  // Each holds a Keyword.
  Scopes symbols_;
  Scopes tags_;
  Scopes linked_;                 // Functions and data of the file, also those first declared in a block.
  Function* function_ = nullptr;  // Whose body is being read.
  Flow flow_;
  std::size_t ranged_cases_ = 0;
};

}  // namespace gputools::detail::syntax

#endif
