#ifndef GPUTOOLS_DETAIL_COMPILER_TEXT_TEXT_STORE_HPP
#define GPUTOOLS_DETAIL_COMPILER_TEXT_TEXT_STORE_HPP

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail {

/// Owns copies of text at addresses that never change, also when the store is moved.
class TextStore {
 public:
  /// Copies `text`. The result is valid for the life of the store.
  std::string_view keep(std::string_view text) {
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < text.size()) {
      blocks_.emplace_back().reserve(text.size() > block_bytes ? text.size() : block_bytes);
    }
    std::string& block = blocks_.back();
    block.append(text);
    return {block.data() + (block.size() - text.size()), text.size()};
  }

 private:
  static constexpr std::size_t block_bytes = 4096;  // Beyond any short-string buffer, which a move would relocate.
  std::vector<std::string> blocks_;
};

}  // namespace gputools::detail

#endif
