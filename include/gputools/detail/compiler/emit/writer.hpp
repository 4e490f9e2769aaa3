#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_WRITER_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_WRITER_HPP

#include <gputools/detail/compiler/syntax/limits.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/token.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gputools::detail::emitter {

inline void check_output_size(const std::vector<std::string>& files, std::size_t bytes) {
  if (bytes <= syntax::output_limit) return;
  fail_limit(files[0], 1, {"the translation is larger than ", syntax::output_limit, " bytes"});
}

/// Collects an emitter's text, and keeps it on the user's lines, so that the next compiler's messages name them.
class Writer {
 public:
  explicit Writer(const std::vector<std::string>& files) : files_(files) {}

  /// For the inside of a block that opens on the line of `start`.
  Writer(const std::vector<std::string>& files, const Token& start)
      : files_(files), file_(start.file), line_(start.line), braces_(1) {}

  void write(Pieces pieces) {
    const std::size_t start = text_.size();
    append(text_, pieces);
    for (const char letter : std::string_view(text_).substr(start)) {
      if (letter == '{') ++braces_;
      if (letter == '}' && braces_ != 0) --braces_;
    }
    check_output_size(files_, text_.size());
  }

  /// Says that what follows stands for the line of `token`.
  void place(const Token& token) {
    const std::uint32_t line = token.line;
    if (token.file == file_ && line == line_) {
      text_ += ' ';
      return;
    }
    if (token.file != file_) {
      append(text_, {"\n#line ", line == 0 ? 1 : line, ' ', string_literal(files_[token.file]), '\n'});
    } else if (line > line_ && line - line_ <= 3) {
      text_.append(line - line_, '\n');
    } else {
      append(text_, {"\n#line ", line == 0 ? 1 : line, '\n'});
    }
    text_.append(2 * (braces_ < 16 ? braces_ : 16), ' ');
    file_ = token.file;
    line_ = line;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  const std::vector<std::string>& files_;
  std::string text_;
  std::uint32_t file_ = UINT32_MAX;
  std::uint32_t line_ = 0;
  std::size_t braces_ = 0;
};

}  // namespace gputools::detail::emitter

#endif
