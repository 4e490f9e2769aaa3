#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_TEXT_STORE_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_TEXT_STORE_HPP

#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/support/cold_code.hpp>

#include <cstddef>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail {

/// Owns copies of text at addresses that never change, also when the store is moved.
class TextStore {
 public:
  /// Copies `text`. The result is valid for the life of the store.
  std::string_view keep(std::string_view text) {
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < text.size()) {
      blocks_.push_back({});
      blocks_.back().reserve(text.size() > block_bytes ? text.size() : block_bytes);
    }
    std::string& block = blocks_.back();
    block.append(text);
    return {block.data() + (block.size() - text.size()), text.size()};
  }

 private:
  static constexpr std::size_t block_bytes = 4096;  // Beyond any short-string buffer, which a move would relocate.
  List<std::string> blocks_;
};

}  // namespace gputools::detail
GPUTOOLS_END_COLD_CODE

#endif
