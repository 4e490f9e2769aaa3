#ifndef GPUTOOLS_DETAIL_COMPILER_BUILTINS_WRITER_BODY_HPP
#define GPUTOOLS_DETAIL_COMPILER_BUILTINS_WRITER_BODY_HPP

// Turns the body of a generic definition into plain code for one overload.
//
// A definition's signature is written as in declarations.hpp, and a name that starts with `_` is a helper of our own.
// On CUDA one that starts with `_rare_` is not inlined, which keeps an unrolled loop of its callers quick to compile.
// Its body is CUDA C++ or OpenCL C in which OpenCL's type names, the generic ones, and the variables n and m can be
// used. So can
//
//   cl::clamp(...)            another built-in or helper, for the same gentype; cl::clamp<int> is for another
//   cuda::fabs(x)             CUDA's function for the scalar's precision: fabsf or fabs
//   0.5_scalar                a literal of the scalar's precision
//   each_component(x[i] * y)  the expression for each component i, with commas between; likewise sum_of_components,
//                             or_of_components, and_of_components, and for_each_component for a statement
//   SCALAR_BITS, FAST_MATH    the scalar's size, and whether -cl-fast-relaxed-math is given
//   LOWEST, HIGHEST           the limits of an integer scalar; in a conversion, those that suit both types
//   ${name}, ${ptx_type}      text pasted into a name or a string, as `Body::pasted` says
//   launch                    the kernel's abi::LaunchArgument

#include <gputools/detail/compiler/builtins/generic_type.hpp>
#include <gputools/detail/compiler/builtins/table.hpp>
#include <gputools/detail/compiler/builtins/words.hpp>
#include <gputools/detail/compiler/builtins/writer/output.hpp>
#include <gputools/detail/compiler/builtins/writer/spelling.hpp>
#include <gputools/detail/compiler/text/characters.hpp>
#include <gputools/detail/support/list.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace gputools::detail::builtins {

/// The output, and the table that it is written from.
struct Definer {
  const List<Function>* definitions;
  Output output;
  bool fast_math = false;
};

/// Defines the function that a body means by `cl::stem` under `binding`, and returns its name.
inline std::string define_by_name(Definer& definer, std::string_view stem, const Binding& binding);

class Body {
 public:
  Body(Definer& definer, const Function& function, const Binding& binding)
      : definer_(&definer), function_(&function), binding_(binding) {}

  std::string expand() {
    std::string text;
    for (std::string_view rest = function_->body; !rest.empty();) {
      text += take_until(rest, "${");
      if (!rest.empty()) text += pasted(take_until(rest, "}"));
    }
    add(text, no_component);
    return out_;
  }

 private:
  static constexpr unsigned no_component = ~0U;

  /// What `${variable}` stands for.
  [[nodiscard]] std::string_view pasted(std::string_view variable) const {
    if (variable == "cuda_type") return names_of(binding_.scalar).intrinsic;
    if (variable == "cuda_dest") return names_of(binding_.dest).intrinsic;
    if (variable == "cuda_rounding") return names_of(binding_.rounding).intrinsic;
    if (variable == "ptx_type") return names_of(binding_.scalar).ptx;
    if (variable == "ptx_rounding") return names_of(binding_.rounding).ptx;
    if (variable == "register") return names_of(binding_.scalar).constraint;
    const std::string_view name = function_->stem;
    if (variable == "operation") return name.substr(name.rfind('_') + 1);  // The last word of the name.
    if (variable == "plain_name") return name.substr(0, name.rfind("_explicit"));
    return variable == "name" ? name : variable;
  }

  static std::string_view take_word(std::string_view& text) {
    std::size_t size = 0;
    while (size < text.size() && is_name_character(text[size])) ++size;
    return take_first(text, size);
  }

  /// Adds `text`, in which `i` is `component`.
  void add(std::string_view text, unsigned component) {
    while (!text.empty()) {
      if (take(text, "\"")) {
        append(out_, {'"', take_until(text, "\""), '"'});
      } else if (component != no_component && take(text, "[i]")) {
        out_ += component_member(binding_.n, component);
      } else if (take(text, "cl::")) {
        add_reference(text);
      } else if (take(text, "cuda::")) {
        append(out_, {take_word(text), float_suffix()});
      } else if (!is_name_character(text.front())) {
        out_ += take_first(text, 1);
      } else if (const std::string_view word = take_word(text); !add_components(word, text)) {
        out_ += word == "i" && component != no_component ? concat({component}) : meaning_of(word);
      }
    }
  }

  /// Takes what follows `cl::` from `text`.
  void add_reference(std::string_view& text) {
    const std::string_view stem = take_word(text);
    Binding binding = binding_;
    if (take(text, "<")) {
      const ValueType type = type_of(read_type_name(take_until(text, ">")), binding_);
      if (type.is_image()) {
        binding.image = type.kind;
      } else {
        binding.scalar = type.scalar;
        binding.n = type.components;
      }
    }
    out_ += define_by_name(*definer_, stem, binding);
  }

  /// If `word` is `each_component` or its like, takes its argument from `text` and adds it for each component.
  bool add_components(std::string_view word, std::string_view& text) {
    const std::string_view separator = word == "each_component"       ? ", "
                                       : word == "for_each_component" ? "; "
                                       : word == "sum_of_components"  ? " + "
                                       : word == "or_of_components"   ? " | "
                                       : word == "and_of_components"  ? " & "
                                                                      : "";
    if (separator.empty() || !take(text, "(")) return false;
    const std::string_view item = take_bracketed(text, '(', ')');
    for (unsigned i = 0; i < binding_.n; ++i) {
      if (i != 0) out_ += separator;
      add(item, i);
    }
    return true;
  }

  std::string meaning_of(std::string_view word) {
    if (out_.ends_with('.') && word.front() > '9') return std::string(word);  // A member.
    if (word.front() <= '9' && word.ends_with("_scalar")) return concat({take_until(word, "_"), float_suffix()});
    if (const std::string_view value = constant_named(word); !value.empty()) return std::string(value);
    if (word == "n") return concat({binding_.n});
    if (word == "m") return concat({binding_.m});
    if (word == "SCALAR_BITS") return concat({8 * backend::size_of(binding_.scalar)});
    if (word == "FAST_MATH") return definer_->fast_math ? "true" : "false";
    if (word == "LOWEST" || word == "HIGHEST") {
      return common_limit(binding_.scalar, binding_.dest, word == "HIGHEST", definer_->output.dialect());
    }
    GenericType type;
    if (word == "long" || word == "char" || !read_number_type(word, type)) return std::string(word);
    return definer_->output.spell(type_of(type, binding_));
  }

  [[nodiscard]] const char* float_suffix() const { return binding_.scalar == Scalar::f32 ? "f" : ""; }

  Definer* definer_;
  const Function* function_;
  Binding binding_;
  std::string out_;
};

}  // namespace gputools::detail::builtins

#endif
