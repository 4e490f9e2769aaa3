#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_SCOPES_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_SCOPES_HPP

#include <gputools/detail/compiler/syntax/context.hpp>
#include <gputools/detail/compiler/syntax/expression.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/compiler/text/name_index.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

struct Symbol {
  enum class Kind : std::uint8_t { object, type, function };

  Kind kind = Kind::object;
  Expr expr{};               ///< What a variable or an enumerator stands for; for a type, only `type` counts.
  Entity* entity = nullptr;  ///< A function, or constant data.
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
    const std::size_t number = names_.add(name);
    if (number == visible_.size()) visible_.push_back(0);
    entries_.push_back({symbol, number, visible_[number]});
    visible_[number] = entries_.size();
  }

 private:
  struct Entry {
    Symbol symbol;
    std::size_t name;
    std::size_t hidden;
  };

  Symbol* find_after(std::string_view name, std::size_t start) {
    const std::size_t number = names_.find(name);
    return number < visible_.size() && visible_[number] > start ? &entries_[visible_[number] - 1].symbol : nullptr;
  }

  NameIndex names_;
  List<std::size_t> visible_;  // For each name, its entry's index plus one.
  List<Entry> entries_;
  List<std::size_t> starts_;
};

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
