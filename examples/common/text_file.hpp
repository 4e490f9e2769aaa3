#ifndef GPUTOOLS_EXAMPLES_COMMON_TEXT_FILE_HPP
#define GPUTOOLS_EXAMPLES_COMMON_TEXT_FILE_HPP

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace examples {

/// Returns `parse(bytes)` of a file of at most `max_gib` GiB, or of standard input if `path` is `-`.
/// Any `std::runtime_error` gains the file's name.
template <typename Parse>
auto parse_file(const std::string& path, std::size_t max_gib, const Parse& parse) {
  try {
    const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"));
    std::string bytes;
    std::array<char, 65536> chunk{};
    while (const std::size_t count = file ? std::fread(chunk.data(), 1, chunk.size(), file.get()) : 0) {
      if (std::string_view(chunk.data(), count).find('\0') != std::string_view::npos) {
        throw std::runtime_error("not a text file in UTF-8; unpack it, or save it as plain text or CSV");
      }
      bytes.append(chunk.data(), count);
      if (bytes.size() > max_gib << 30) {
        throw std::runtime_error("larger than the limit of " + std::to_string(max_gib) + " GiB");
      }
    }
    if (!file || std::ferror(file.get()) != 0) throw std::runtime_error(std::generic_category().message(errno));
    return parse(std::string_view(bytes));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error((path == "-" ? "standard input" : path) + ": " + error.what());
  }
}

/// A line of a text, without its end.
struct Line {
  std::string_view text;
  std::size_t number = 0;  ///< From 1.

  /// An error that gives the line's number and shows its start.
  [[nodiscard]] std::runtime_error error(const std::string& cause) const {
    constexpr std::size_t shown = 80;
    return std::runtime_error("line " + std::to_string(number) + ": " + cause + ": \"" +
                              std::string(text.substr(0, shown)) + (text.size() > shown ? "...\"" : "\""));
  }
};

/// Calls `visit(Line)` for each line of UTF-8 text. A line ends in LF, CR LF or CR.
template <typename Visit>
void for_each_line(std::string_view text, const Visit& visit) {
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::size_t end = 0;
    while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
    visit(Line{text.substr(0, end), number});
    text.remove_prefix(end);
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
}

}  // namespace examples

#endif
