#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_FORMAT_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_FORMAT_HPP

// Reads the formats of OpenCL C's printf.

#include <gputools/detail/compiler/builtins/generic_type.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/compiler/builtins/words.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gputools::detail::builtins {

/// One conversion of a format, such as `%-8.2v4hlf`.
struct FormatField {
  std::string_view text{};
  std::string_view style{};  ///< The flags, width and precision.
  unsigned components = 1;
  std::size_t bytes = 0;  ///< From the length modifier, if there is one.
  char letter = 0;        ///< 0 if the conversion is not valid.

  [[nodiscard]] bool is_one_of(std::string_view letters) const {
    return letters.find(letter) != std::string_view::npos;
  }
};

/// Removes from `format` the conversion that follows a `%`.
inline FormatField take_field(std::string_view& format) {
  const std::string_view start = format;
  take_all_of(format, "-+ #0");
  take_all_of(format, "0123456789");
  if (take(format, ".")) take_all_of(format, "0123456789");
  FormatField field{.style = start.substr(0, start.size() - format.size())};
  const bool is_vector = take(format, "v");
  if (is_vector) field.components = take_components(format);
  field.bytes = take(format, "hh") ? 1 : take(format, "hl") ? 4 : take(format, "h") ? 2 : 0;
  if (field.bytes == 0 && (take(format, "ll") || take(format, "l"))) field.bytes = 8;
  if (!format.empty()) field.letter = take_first(format, 1).front();
  field.text = start.substr(0, start.size() - format.size());
  const bool is_plain = !is_vector && field.bytes == 0;
  if (!field.is_one_of(is_plain ? "diouxXfFeEgGaAcsp" : "diouxXfFeEgGaA") || (is_vector && field.components == 1)) {
    field.letter = 0;
  }
  return field;
}

inline bool can_print(const FormatField& field, ValueType type) {
  if (field.letter == 'p') return type.kind == Kind::pointer || type.kind == Kind::string;
  if (field.letter == 's') {
    return type.kind == Kind::string || (type.kind == Kind::pointer && bytes_in(type.scalar, type.components) == 1);
  }
  return type.kind == Kind::number && type.components == field.components;
}

/// What is wrong with printing `arguments` by `format`; empty if nothing is.
inline std::string format_error(std::string_view format, std::span<const ValueType> arguments) {
  for (std::size_t index = 0; format.find('%') != std::string_view::npos;) {
    take_until(format, "%");
    if (take(format, "%")) continue;
    const FormatField field = take_field(format);
    if (field.letter == 0) return concat({"printf: %", field.text, " is not a conversion of OpenCL C"});
    if (index == arguments.size()) return concat({"printf: %", field.text, " has no argument"});
    const ValueType type = arguments[index++];
    if (!can_print(field, type)) return concat({"printf: %", field.text, " cannot print ", describe(type)});
  }
  for (const ValueType& type : arguments) {
    if (type.kind == Kind::other || type.kind == Kind::none) return concat({"printf cannot print ", describe(type)});
  }
  return {};
}

}  // namespace gputools::detail::builtins

#endif
