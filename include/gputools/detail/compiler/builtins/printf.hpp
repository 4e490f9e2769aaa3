#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_PRINTF_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_PRINTF_HPP

#include <gputools/detail/compiler/builtins/catalog.hpp>
#include <gputools/detail/compiler/builtins/definitions.hpp>
#include <gputools/detail/compiler/builtins/overload.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/support/cold_code.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

GPUTOOLS_BEGIN_COLD_CODE
namespace gputools::detail::builtins {

/// One conversion of a format, such as `%-8.2v4hlf`.
struct FormatField {
  std::string_view text{};
  std::string_view style{};  ///< The flags, width and precision.
  unsigned lanes = 1;
  std::size_t bytes = 0;  ///< From the length modifier, if there is one.
  char letter = 0;        ///< 0 if the conversion is not valid.

  [[nodiscard]] bool is_one_of(std::string_view letters) const {
    return letters.find(letter) != std::string_view::npos;
  }
};

/// Removes from `format` the conversion that follows a `%`.
inline FormatField take_field(std::string_view& format) {
  const std::string_view start = format;
  const auto skip = [&](std::string_view letters) {
    while (!format.empty() && letters.find(format.front()) != std::string_view::npos) format.remove_prefix(1);
  };
  skip("-+ #0");
  skip("0123456789");
  if (take(format, ".")) skip("0123456789");
  FormatField field{.style = start.substr(0, start.size() - format.size())};
  const bool is_vector = take(format, "v");
  if (is_vector) field.lanes = take_lanes(format);
  field.bytes = take(format, "hh") ? 1 : take(format, "hl") ? 4 : take(format, "h") ? 2 : 0;
  if (field.bytes == 0 && (take(format, "ll") || take(format, "l"))) field.bytes = 8;
  if (!format.empty()) {
    field.letter = format.front();
    format.remove_prefix(1);
  }
  field.text = start.substr(0, start.size() - format.size());
  const bool is_plain = !is_vector && field.bytes == 0;
  if (!field.is_one_of(is_plain ? "diouxXfFeEgGaAcsp" : "diouxXfFeEgGaA") || (is_vector && field.lanes == 1)) {
    field.letter = 0;
  }
  return field;
}

/// Turns OpenCL's `printf` into calls of CUDA's, which lacks vectors, `hh` and `%F`, and takes 32 values at most.
class PrintfBody {
 public:
  explicit PrintfBody(Definitions& definitions) : definitions_(&definitions) {}

  /// Translates a call whose arguments are named a0, a1, ... Returns what is wrong with it, or nothing.
  std::string translate(std::string_view format, std::span<const ValueType> arguments) {
    format = take_until(format, std::string_view("\0", 1));
    for (std::size_t index = 0; !format.empty();) {
      if (take(format, "%%")) {
        format_ += "%%";
      } else if (take(format, "%")) {
        const FormatField field = take_field(format);
        if (field.letter == 0) return concat({"printf: %", field.text, " is not a conversion of OpenCL C"});
        if (index == arguments.size()) return concat({"printf: %", field.text, " has no argument"});
        if (!suits(field, arguments[index])) {
          return concat({"printf: %", field.text, " cannot print ", describe(arguments[index])});
        }
        for (unsigned lane = 0; lane < field.lanes; ++lane) {
          if (lane != 0) format_ += ',';
          add_value(field, arguments[index], concat({'a', index, lane_member(field.lanes, lane)}));
        }
        ++index;
      } else {
        add_letter(format.front());
        format.remove_prefix(1);
      }
    }
    flush();
    return {};
  }

  [[nodiscard]] const std::string& statements() const { return statements_; }

 private:
  static bool suits(const FormatField& field, ValueType type) {
    if (field.letter == 'p') return type.kind == Kind::pointer || type.kind == Kind::string;
    if (field.letter == 's') {
      return type.kind == Kind::string || (type.kind == Kind::pointer && bytes_in(type.scalar, type.lanes) == 1);
    }
    return type.kind == Kind::number && type.scalar != Scalar::f16 && type.lanes == field.lanes;
  }

  void add_letter(char letter) {
    const unsigned code = static_cast<unsigned char>(letter);
    if (code < ' ' || code > '~' || letter == '"' || letter == '\\' || letter == '?') {
      append(format_, {'\\', code >> 6U, (code >> 3U) & 7U, code & 7U});
    } else {
      format_ += letter;
    }
  }

  void add_value(const FormatField& field, ValueType type, const std::string& value) {
    if (count_ == 32 || field.letter == 'F') flush();
    if (field.letter == 'F') {
      // %F differs from %f only in printing INF and NAN, as %E does.
      append(statements_, {"  failed |= printf(isfinite((double)", value, ") ? \"%", field.style, "f\" : \"%",
                           field.style, "E\", (double)", value, ") < 0;\n"});
      return;
    }
    std::string cast = field.letter == 'p' ? "void*" : field.letter == 's' ? "const char*" : "double";
    std::size_t bytes = 0;
    if (field.is_one_of("diouxXc")) {
      bytes = field.bytes != 0 ? field.bytes : field.lanes > 1 ? backend::size_of(type.scalar) : 4;
      cast = definitions_->spell(ValueType::number(integer_of(bytes, field.is_one_of("di"))));
    }
    append(format_, {'%', field.style, bytes == 8 ? "ll" : "", field.letter});
    append(values_, {", (", cast, ')', value});
    ++count_;
  }

  void flush() {
    if (!format_.empty()) append(statements_, {"  failed |= printf(\"", format_, '"', values_, ") < 0;\n"});
    format_.clear();
    values_.clear();
    count_ = 0;
  }

  Definitions* definitions_;
  std::string statements_;
  std::string format_;
  std::string values_;
  unsigned count_ = 0;
};

}  // namespace gputools::detail::builtins
GPUTOOLS_END_COLD_CODE

#endif
