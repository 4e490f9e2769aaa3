#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_SCOPES_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_GRAMMAR_SCOPES_HPP

#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/table.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gputools::detail::syntax {

/// What a name stands for.
struct Symbol {
  enum class Kind : std::uint8_t { object, type, function };

  Kind kind = Kind::object;
  Expr expr{};  ///< A variable or an enumerator; for a type, only `expr.type` counts.
  Function* function = nullptr;
};

/// One of C's name spaces, with its nested scopes.
class Scopes {
 public:
  void open() { starts_.push_back(entries_.size()); }

  void close() {
    for (; entries_.size() > starts_.back(); entries_.pop_back())
      visible_[entries_.back().name] = entries_.back().hidden;
    starts_.pop_back();
  }

  /// How many scopes are open within the file's.
  [[nodiscard]] std::size_t depth() const { return starts_.size(); }

  /// Null if there is none. The result lasts until the next `add`.
  Symbol* find(std::string_view name) { return find_after(name, 0); }
  Symbol* find_innermost(std::string_view name) { return find_after(name, starts_.empty() ? 0 : starts_.back()); }

  void add(std::string_view name, const Symbol& symbol) {
    std::size_t& visible = visible_[name];
    entries_.push_back({symbol, name, visible});
    visible = entries_.size();
  }

 private:
  struct Entry {
    Symbol symbol;
    std::string_view name;
    std::size_t hidden;  // What `visible_` held for the name before.
  };

  Symbol* find_after(std::string_view name, std::size_t start) {
    const std::size_t* found = visible_.find(name);
    return found != nullptr && *found > start ? &entries_[*found - 1].symbol : nullptr;
  }

  Table<std::string_view, std::size_t> visible_;  // The index of a name's entry, plus one.
  List<Entry> entries_;
  List<std::size_t> starts_;
};

}  // namespace gputools::detail::syntax

#endif
