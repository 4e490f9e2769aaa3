#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_AGENDA_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_AGENDA_HPP

// Writes an expression with no recursion, since a chain of operators makes a tree thousands of nodes tall.

#include <gputools/detail/compiler/emit/writer.hpp>
#include <gputools/detail/compiler/syntax/tree/expression.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace gputools::detail::emitter {

using syntax::Expr;
using syntax::Precedence;

/// Expressions with commas between them. Each gets brackets if it binds more loosely than `least`.
struct Operands {
  std::span<const Expr> list{};
  Precedence least = Precedence::assignment;
};

inline Operands operand(const Expr& e, Precedence least = Precedence::assignment) { return {{&e, 1}, least}; }

/// A part of what a node is written as: text, a number, or operands.
struct Part {
  Part(Operands given) : operands(given) {}
  Part(const char* given) : text(given) {}
  Part(const std::string& given) : text(given) {}
  Part(std::string_view given) : text(given) {}
  Part(std::size_t given) : text(given) {}

  Operands operands{};
  Piece text{std::string_view()};
};

/// What is still to be written of one expression. An emitter takes each `next` node, and says what it is written as:
///
///     for (Agenda agenda(writer, root, least); const Expr* e = agenda.next();) {
///       agenda.write(Precedence::prefix, {"*", operand(e->operands[0], Precedence::prefix)});
///     }
///
/// All that comes before a node has been written when `next` gives it, so an emitter may also use the writer itself.
class Agenda {
 public:
  Agenda(Writer& writer, const Expr& root, Precedence least) : writer_(writer) { steps_.push_back({{}, &root, least}); }

  /// Null when all is written.
  const Expr* next() {
    for (; !steps_.empty() && steps_.back().node == nullptr; steps_.pop_back()) writer_.write({steps_.back().text});
    if (steps_.empty()) return nullptr;
    const Expr* const node = steps_.back().node;
    least_ = steps_.back().least;
    steps_.pop_back();
    return node;
  }

  /// The node is `parts`, which together bind as tightly as `own`.
  void write(Precedence own, std::initializer_list<Part> parts) {
    if (own < least_) {
      writer_.write({'('});
      push_text(')');
    }
    for (const Part* part = parts.end(); part != parts.begin();) {
      const auto [list, least] = (--part)->operands;
      if (list.empty()) push_text(part->text);
      for (std::size_t i = list.size(); i-- != 0;) {
        steps_.push_back({{}, &list[i], least});
        if (i != 0) push_text(", ");
      }
    }
  }

  void write_call(std::string_view function, std::span<const Expr> arguments) {
    write(Precedence::postfix, {function, "(", Operands{arguments}, ")"});
  }

  /// The node is written just as `e` is.
  void write_as(const Expr& e) { steps_.push_back({{}, &e, least_}); }

 private:
  struct Step {
    std::string text{};
    const Expr* node = nullptr;
    Precedence least = Precedence::comma;
  };

  void push_text(Piece text) {
    steps_.push_back({});
    text.append_to(steps_.back().text);
  }

  Writer& writer_;
  List<Step> steps_;  // The next one is last.
  Precedence least_ = Precedence::comma;
};

}  // namespace gputools::detail::emitter

#endif
