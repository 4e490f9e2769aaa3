#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_CODE_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_CODE_HPP

#include <gputools/detail/compiler/syntax/limits.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/compiler/text/diagnostic.hpp>
#include <gputools/detail/compiler/text/list.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::rewrite {

/// A piece of CUDA C++ in a CodeStore. Joining pieces copies none of them, which keeps translation linear.
struct Code {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  [[nodiscard]] bool empty() const { return count == 0; }
};

/// Code, text or a number.
struct Part {
  Part(Code piece) : code(piece) {}
  Part(const char* piece) : text(piece) {}
  Part(const std::string& piece) : text(piece) {}
  Part(std::string_view piece) : text(piece) {}
  Part(std::size_t number) : text(number) {}

  Code code{};
  Piece text{std::string_view()};
};

using Parts = std::initializer_list<Part>;

class CodeStore {
 public:
  explicit CodeStore(const std::vector<std::string>& files) : files_(files) {}

  [[gnu::noinline]] Code join(Parts parts) {
    const std::size_t first = items_.size();
    for (const Part& part : parts) {
      const std::size_t start = text_.size();
      part.text.append_to(text_);
      if (text_.size() != start) add(Kind::text, start, text_.size() - start);
      if (!part.code.empty()) add(Kind::code, part.code.first, part.code.count);
    }
    check_size(text_);
    return since(first);
  }

  /// Says that what follows stands for this line of the user's source.
  Code place(std::uint32_t file, std::uint32_t line) { return add(Kind::place, file, line); }

  /// A gap, for what is known only once the whole source has been read.
  Code blank() { return add(Kind::code, 0, 0); }
  void fill(Code gap, Code content) { items_[gap.first] = {Kind::code, content.first, content.count}; }

  void write(std::string& out, Code code) const {
    Position position;
    List<Code> pending;
    pending.push_back(code);
    while (!pending.empty()) {
      if (pending.back().empty()) {
        pending.pop_back();
        continue;
      }
      check_size(out);
      const Item item = items_[pending.back().first++];
      --pending.back().count;
      if (item.kind == Kind::code) {
        pending.push_back({item.first, item.second});
      } else if (item.kind == Kind::place) {
        move_to(out, position, item.first, item.second);
      } else {
        for (const char letter : std::string_view(text_).substr(item.first, item.second)) {
          if (letter == '{') ++position.braces;
          if (letter == '}' && position.braces != 0) --position.braces;
          out += letter;
        }
      }
    }
  }

 private:
  enum class Kind : std::uint8_t { text, code, place };
  struct Item {
    Kind kind;
    std::uint32_t first;
    std::uint32_t second;
  };
  struct Position {
    std::uint32_t file = UINT32_MAX;
    std::uint32_t line = 0;
    std::size_t braces = 0;
  };

  void check_size(const std::string& text) const {
    if (text.size() > output_limit)
      fail_limit(files_[0], 1, {"the translation is larger than ", output_limit, " bytes"});
  }

  Code add(Kind kind, std::size_t first, std::size_t second) {
    items_.push_back({kind, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)});
    return since(items_.size() - 1);
  }

  [[nodiscard]] Code since(std::size_t first) const {
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(items_.size() - first)};
  }

  void move_to(std::string& out, Position& position, std::uint32_t file, std::uint32_t line) const {
    if (file == position.file && line == position.line) {
      out += ' ';
      return;
    }
    if (file != position.file) {
      append(out, {"\n#line ", line == 0 ? 1 : line, ' ', string_literal(files_[file]), '\n'});
    } else if (line > position.line && line - position.line <= 3) {
      out.append(line - position.line, '\n');
    } else {
      append(out, {"\n#line ", line == 0 ? 1 : line, '\n'});
    }
    out.append(2 * (position.braces < 16 ? position.braces : 16), ' ');
    position.file = file;
    position.line = line;
  }

  const std::vector<std::string>& files_;
  List<Item> items_;
  std::string text_;
};

}  // namespace gputools::detail::rewrite
GPUTOOLS_END_COLD_CODE

#endif
