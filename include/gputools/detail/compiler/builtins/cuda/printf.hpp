#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_PRINTF_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_CUDA_PRINTF_HPP

#include <gputools/detail/compiler/builtins/format.hpp>
#include <gputools/detail/compiler/builtins/value_type.hpp>
#include <gputools/detail/compiler/builtins/writer/definitions.hpp>
#include <gputools/detail/compiler/builtins/writer/spelling.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gputools::detail::builtins::cuda {

/// Turns OpenCL's `printf` into calls of CUDA's, which lacks vectors, `hh` and `%F`, and takes 32 values at most.
class Printf {
 public:
  explicit Printf(Definer& definer) : definer_(&definer) {}

  /// Defines a function that prints its `arguments` by `format`, which suits them.
  void define(std::string_view name, std::string_view format, std::span<const ValueType> arguments) {
    for (std::size_t index = 0; !format.empty();) {
      if (take(format, "%%")) {
        format_ += "%%";
      } else if (take(format, "%")) {
        const FormatField field = take_field(format);
        for (unsigned i = 0; i < field.components; ++i) {
          if (i != 0) format_ += ',';
          add_value(field, arguments[index], concat({'a', index, component_member(field.components, i)}));
        }
        ++index;
      } else {
        add_letter(take_first(format, 1).front());
      }
    }
    flush();
    std::string parameters;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const std::string type =
          arguments[i].kind == Kind::pointer ? "const volatile void*" : definer_->output.spell(arguments[i]);
      append(parameters, {i == 0 ? "" : ", ", type, " a", i});
    }
    definer_->output.add_function(ValueType::number(Scalar::i32), name, parameters,
                                  concat({"\n  int failed = 0;\n", statements_, "  return -failed;\n"}));
  }

 private:
  void add_letter(char letter) {
    const unsigned code = static_cast<unsigned char>(letter);
    if (code < ' ' || code > '~' || letter == '"' || letter == '\\' || letter == '?') {
      append(format_, {'\\', code >> 6U, (code >> 3U) & 7U, code & 7U});
    } else {
      format_ += letter;
    }
  }

  void add_value(const FormatField& field, ValueType type, std::string value) {
    if (type.kind == Kind::number && type.scalar == Scalar::f16) {
      value = concat({define_by_name(*definer_, "_widen", {Scalar::f16}), '(', value, ')'});
    }
    if (count_ == 32 || field.letter == 'F') flush();
    if (field.letter == 'F') {
      // %F differs from %f only in printing INF and NAN, as %E does.
      append(statements_, {"  failed |= printf(isfinite((double)", value, ") ? \"%", field.style, "f\" : \"%",
                           field.style, "E\", (double)", value, ") < 0;\n"});
      return;
    }
    std::string_view cast = field.letter == 'p' ? "void*" : field.letter == 's' ? "const char*" : "double";
    std::size_t bytes = 0;
    if (field.is_one_of("diouxXc")) {
      bytes = field.bytes != 0 ? field.bytes : field.components > 1 ? backend::size_of(type.scalar) : 4;
      cast = names_of(integer_of(bytes, field.is_one_of("di"))).type;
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

  Definer* definer_;
  std::string statements_;
  std::string format_;
  std::string values_;
  unsigned count_ = 0;
};

}  // namespace gputools::detail::builtins::cuda

#endif
