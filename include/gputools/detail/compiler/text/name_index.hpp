#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_NAME_INDEX_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_NAME_INDEX_HPP

#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

/// Numbers borrowed names from 0 up, in order of arrival. It compiles far sooner than a `std::unordered_map`.
class NameIndex {
 public:
  /// The number of `name`, which gets the next one if it is new. The text must outlive the index.
  std::size_t add(std::string_view name) {
    if (2 * names_.size() >= slots_.size()) {
      for (std::size_t& slot : slots_) slot = 0;
      slots_.extend_to(slots_.empty() ? 16 : 4 * slots_.size());
      for (std::size_t i = 0; i < names_.size(); ++i) slots_[slot_of(names_[i])] = i + 1;
    }
    std::size_t& slot = slots_[slot_of(name)];
    if (slot == 0) {
      names_.push_back(name);
      slot = names_.size();
    }
    return slot - 1;
  }

  /// The number of `name`, or `size()` if it has none.
  [[nodiscard]] std::size_t find(std::string_view name) const {
    const std::size_t slot = slots_.empty() ? 0 : slots_[slot_of(name)];
    return slot == 0 ? names_.size() : slot - 1;
  }

  [[nodiscard]] bool contains(std::string_view name) const { return find(name) < size(); }
  [[nodiscard]] std::size_t size() const noexcept { return names_.size(); }

 private:
  [[nodiscard]] std::size_t slot_of(std::string_view name) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = std::hash<std::string_view>()(name) & mask;
    while (slots_[at] != 0 && names_[slots_[at] - 1] != name) at = (at + 1) & mask;
    return at;
  }

  List<std::string_view> names_;
  List<std::size_t> slots_;  // A name's number plus one, or 0 where free.
};

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
