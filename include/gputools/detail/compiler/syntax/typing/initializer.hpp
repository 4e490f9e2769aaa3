#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_INITIALIZER_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_TYPING_INITIALIZER_HPP

// Gathers the parts of a braced initialiser, which designators may name in any order.

#include <gputools/detail/compiler/syntax/limits.hpp>
#include <gputools/detail/compiler/syntax/tree/statement.hpp>
#include <gputools/detail/compiler/syntax/typing/context.hpp>
#include <gputools/detail/support/list.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace gputools::detail::syntax {

/// A subobject that is being filled, and which of its parts comes next.
struct Filling {
  Initializer* initializer;
  Type type;
  std::size_t index = 0;

  [[nodiscard]] bool is_union() const { return type.is_record() && type.record->is_union; }
  [[nodiscard]] bool is_full() const { return index >= part_count(); }

  [[nodiscard]] std::size_t part_count() const {
    if (type.is_record()) return type.record->members.size();
    return type.count == 0 ? SIZE_MAX : type.count;
  }

  void advance() { index = is_union() ? part_count() : index + 1; }
};

inline void count_initialized(Context& c, std::size_t elements) {
  if (elements > 2 * initializer_limit - c.initialized) {
    c.in.exceed({"the program initialises more than ", initializer_limit, " elements"});
  }
  c.initialized += elements;
}

/// The part that `whole` has reached. It may move the other parts.
inline Filling enter(Context& c, const Filling& whole) {
  if (whole.initializer->value != nullptr) {
    c.fail({"a part of an object that is initialised whole cannot be initialised again"});
  }
  if (whole.part_count() == 0) c.fail({"the initialiser of an empty struct needs its braces"});
  List<Initializer>& parts = whole.initializer->parts;
  if (whole.is_union()) {
    Record& record = *whole.type.record;
    if (!std::exchange(record.members[whole.index].is_chosen, true)) ++record.chosen_members;
    if (parts.size() != whole.index + 1) parts.clear();
  }
  if (whole.index >= parts.size()) {
    count_initialized(c, whole.index + 1 - parts.size());
    parts.resize(whole.index + 1);
  }
  return {&parts[whole.index], part_type(whole.type, whole.index)};
}

inline void fill(Context& c, const Filling& part, const Expr* value) {
  count_initialized(c, 1);
  if (is_empty(part.type)) {  // There is nothing to store, so the value is never worked out.
    const Expr& source = value->kind == Expr::Kind::read ? value->operands[0] : *value;
    if (source.kind != Expr::Kind::variable && source.kind != Expr::Kind::compound_literal)
      c.fail({"an empty member is initialised by {} or by a variable"});
    value = nullptr;
  }
  *part.initializer = {value};
}

inline bool takes_string(const Type& type, const Expr& e) {
  return e.kind == Expr::Kind::string && type.is_array() && type.target->is_integer() &&
         type.target->component_bytes() == 1;
}

inline bool is_static(const Initializer& initializer) {
  for (const Initializer& part : initializer.parts) {
    if (!is_static(part)) return false;
  }
  return initializer.value == nullptr || initializer.value->is_static;
}

}  // namespace gputools::detail::syntax

#endif
