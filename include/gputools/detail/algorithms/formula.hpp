#ifndef GPUTOOLS_DETAIL_ALGORITHMS_FORMULA_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_FORMULA_HPP

// What expressions, operators and orders are once their types have been erased.

#include <gputools/buffer.hpp>
#include <gputools/detail/front/element_type.hpp>
#include <gputools/detail/front/interface.hpp>
#include <gputools/detail/support/hash.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gputools::detail::algorithms {

struct Formula;

/// A buffer, a slice or a computed sequence. It borrows what it refers to.
struct Operand {
  const ElementType* type = nullptr;
  std::size_t size = 0;
  Range memory{};                    ///< Unless it is computed.
  const Formula* formula = nullptr;  ///< If it is computed.
};

/// What `arg`, `whole` or `preamble` returns. It owns what it refers to.
struct Argument {
  enum class Kind : std::uint8_t { value, element, whole, preamble };
  Kind kind;
  std::string name;
  std::string bytes{};  ///< Those of a value, or a preamble's text.
  Operand operand{};
  BlockRef<AnyBackend> block{};
  std::shared_ptr<const Formula> formula{};
};

/// An OpenCL C expression with its arguments.
struct Formula {
  std::string_view text;
  const char* title = "operator";  ///< What messages call it, also in the place of a file's name.
  std::span<const Argument> arguments{};
  std::uint64_t digest = 0;  ///< Of the arguments' names and the preambles.
  std::size_t size = 0;      ///< An expression's length.
};

/// A formula of the caller's, with what it refers to.
struct OwnedFormula : Formula, Immovable {
  std::string own_text;
  std::vector<Argument> own_arguments;
};

constexpr bool is_name_letter(char letter) noexcept {
  return letter == '_' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

inline void check_name(const char* title, const std::string& name, std::vector<std::string_view>& taken) {
  if (name.empty() || name[0] <= '9' || !std::all_of(name.begin(), name.end(), is_name_letter)) {
    fail(ErrorCode::invalid_argument, {title, ": expected an argument's name to be an identifier, got \"", name, '"'});
  }
  if (std::find(taken.begin(), taken.end(), name) != taken.end()) {
    fail(ErrorCode::invalid_argument, {title, ": the name \"", name, "\" already stands for something else"});
  }
  taken.emplace_back(name);
}

/// `taken` has the names that the text is given without an argument.
inline std::shared_ptr<Formula> make_formula(const char* title, std::string_view text,
                                             std::initializer_list<Argument> arguments,
                                             std::vector<std::string_view> taken) {
  const auto formula = std::make_shared<OwnedFormula>();
  formula->title = title;
  formula->text = formula->own_text = text;
  formula->arguments = formula->own_arguments = arguments;
  Hash hash;
  for (const Argument& argument : arguments) {
    const bool is_text = argument.kind == Argument::Kind::preamble;
    if (!is_text) check_name(title, argument.name, taken);
    hash.add(static_cast<std::uint64_t>(argument.kind)).add(is_text ? argument.bytes : argument.name);
  }
  formula->digest = hash.checksum();
  return formula;
}

inline std::shared_ptr<const Formula> make_expression(std::optional<std::size_t> size, std::string_view text,
                                                      std::initializer_list<Argument> arguments) {
  auto formula = make_formula("expression", text, arguments, {"i"});
  for (const Argument& argument : arguments) {
    if (argument.kind != Argument::Kind::element) continue;
    if (size && *size != argument.operand.size) {
      fail(ErrorCode::invalid_argument,
           {"expression: expected \"", argument.name, "\" to have ", *size, " elements, got ", argument.operand.size});
    }
    size = argument.operand.size;
  }
  if (!size) fail(ErrorCode::invalid_argument, {"expression: it has no sequence, so give its length before its text"});
  formula->size = *size;
  return formula;
}

/// A function of `a` and `b`.
inline std::shared_ptr<const Formula> make_function(const char* title, std::string_view text,
                                                    std::initializer_list<Argument> arguments = {}) {
  for (const Argument& argument : arguments) {
    if (argument.kind == Argument::Kind::element) {
      fail(ErrorCode::invalid_argument, {title, ": it has no element i of \"", argument.name, "\"; use whole()"});
    }
  }
  return make_formula(title, text, arguments, {"a", "b"});
}

inline const Formula& require(const char* call, const std::shared_ptr<const Formula>& formula, const char* what) {
  if (formula == nullptr) fail_unset(call, what);
  return *formula;
}

inline bool reads_from(const Operand& operand, const BlockCore* block) noexcept {
  if (operand.formula == nullptr) return operand.memory.block == block;
  const std::span<const Argument> arguments = operand.formula->arguments;
  return std::any_of(arguments.begin(), arguments.end(),
                     [block](const Argument& argument) { return reads_from(argument.operand, block); });
}

/// The size of the widest element that is read from memory for each element of `operand`; 0 if none is.
inline std::size_t widest_read(const Operand& operand) noexcept {
  if (operand.formula == nullptr) return operand.type->size;
  std::size_t widest = 0;
  for (const Argument& argument : operand.formula->arguments) {
    if (argument.kind == Argument::Kind::element) widest = std::max(widest, widest_read(argument.operand));
  }
  return widest;
}

}  // namespace gputools::detail::algorithms

#endif
