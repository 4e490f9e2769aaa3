#ifndef GPUTOOLS_DETAIL_SUPPORT_MESSAGE_HPP
#define GPUTOOLS_DETAIL_SUPPORT_MESSAGE_HPP

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace gputools::detail {

/// Borrowed text or an integer. A list of these costs the compiler far less than a chain of `operator+`.
class Piece {
 public:
  Piece(const char* text) : Piece(std::string_view(text)) {}
  Piece(const std::string& text) : Piece(std::string_view(text)) {}
  Piece(std::string_view text) : text_(text.data()), value_(text.size()), kind_(Kind::text) {}
  Piece(char letter) : value_(static_cast<unsigned char>(letter)), kind_(Kind::letter) {}
  template <std::integral T>
  Piece(T number)
      : value_(static_cast<unsigned long long>(number)), kind_(std::is_signed_v<T> ? Kind::integer : Kind::natural) {}

  void append_to(std::string& out) const {
    switch (kind_) {
      case Kind::text: out.append(std::string_view(text_, static_cast<std::size_t>(value_))); break;
      case Kind::letter: out += static_cast<char>(value_); break;
      case Kind::integer: out += std::to_string(static_cast<long long>(value_)); break;
      case Kind::natural: out += std::to_string(value_); break;
    }
  }

 private:
  enum class Kind : unsigned char { text, letter, integer, natural };
  const char* text_ = nullptr;
  unsigned long long value_;
  Kind kind_;
};

using Pieces = std::initializer_list<Piece>;

[[gnu::noinline]] inline void append(std::string& out, Pieces pieces) {
  for (const Piece& piece : pieces) piece.append_to(out);
}

[[gnu::noinline]] inline std::string concat(Pieces pieces) {
  std::string out;
  append(out, pieces);
  return out;
}

}  // namespace gputools::detail

#endif
