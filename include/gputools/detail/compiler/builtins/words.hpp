#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_WORDS_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_WORDS_HPP

// Takes words off the front of a text, for the readers of tables, function names and printf's formats.

#include <gputools/backend/signature.hpp>

#include <cstddef>
#include <string_view>

namespace gputools::detail::builtins {

using backend::Scalar;

/// Removes `prefix` from `text`, if it is there.
inline bool take(std::string_view& text, std::string_view prefix) {
  // Reading the tables is mostly this, and the first letter mostly decides.
  if (!prefix.empty() && (text.empty() || text.front() != prefix.front() || !text.starts_with(prefix))) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes and returns the first `count` characters of `text`, or all of them if it has fewer.
inline std::string_view take_first(std::string_view& text, std::size_t count) {
  const std::string_view head = text.substr(0, count);
  text.remove_prefix(head.size());
  return head;
}

/// Removes and returns `text` up to `separator`, and removes the separator too.
inline std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view head = take_first(text, text.find(separator));
  take(text, separator);
  return head;
}

/// Removes and returns the longest start of `text` that is made of `letters`.
inline std::string_view take_all_of(std::string_view& text, std::string_view letters) {
  return take_first(text, text.find_first_not_of(letters));
}

/// Removes and returns what stands before the bracket `close`, whose `open` is already taken, and removes it too.
inline std::string_view take_bracketed(std::string_view& text, char open, char close) {
  std::size_t end = 0;
  for (int depth = 1; end < text.size(); ++end) {
    if (text[end] == open) ++depth;
    if (text[end] == close && --depth == 0) break;
  }
  const std::string_view inside = take_first(text, end);
  take_first(text, 1);
  return inside;
}

/// Removes the name of a scalar type from `text`, if it is there.
inline Scalar take_scalar(std::string_view& text) {
  for (auto i = static_cast<unsigned>(Scalar::i8); i <= static_cast<unsigned>(Scalar::f64); ++i) {
    if (take(text, backend::name_of(static_cast<Scalar>(i)))) return static_cast<Scalar>(i);
  }
  return Scalar::none;
}

/// Removes a vector's number of components from `text`; 1 if there is none.
inline unsigned take_components(std::string_view& text) {
  if (take(text, "16")) return 16;
  if (take(text, "8")) return 8;
  if (take(text, "4")) return 4;
  if (take(text, "3")) return 3;
  return take(text, "2") ? 2 : 1;
}

}  // namespace gputools::detail::builtins

#endif
