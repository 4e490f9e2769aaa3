#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_SUPPORT_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_SUPPORT_HPP

// How CUDA C++ spells the program's names and types, and the helper functions that go before its code.

#include <gputools/detail/compiler/builtins/prelude.hpp>
#include <gputools/detail/compiler/emit/names.hpp>
#include <gputools/detail/compiler/syntax/tree/unit.hpp>
#include <gputools/detail/compiler/text/text_store.hpp>
#include <gputools/detail/support/message.hpp>
#include <gputools/detail/support/table.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gputools::detail::emitter::cuda {

using backend::Scalar;
using syntax::Expr;
using syntax::Function;
using syntax::number_type;
using syntax::Op;
using syntax::Record;
using syntax::Space;
using syntax::Statement;
using syntax::Type;
using syntax::Variable;

/// What follows a vector to name one of its components, such as `.s0`.
inline std::string component_name(std::uint64_t index) { return concat({".s", "0123456789abcdef"[index & 15U]}); }

/// The types and functions that the program's code needs, each defined when it is first asked for.
class Support {
 public:
  explicit Support(const PreludeOptions& options) : prelude(options) {}

  /// CUDA's declaration of `name` as a `type`. It has no qualifiers: the parser has checked `const` and the address
  /// spaces, and each volatile access is spelled out.
  std::string spell(const Type& type, std::string_view name = {}) {
    if (type.is_array()) {
      return spell(*type.target, type.count == 0 ? concat({name, "[]"}) : concat({name, '[', type.count, ']'}));
    }
    if (type.is_pointer()) {
      return spell(*type.target, type.target->is_array() ? concat({"(*", name, ')'}) : concat({'*', name}));
    }
    std::string out = type.is_record() ? name_of(*type.record)
                      : type.is_bool() ? concat({"bool"})
                                       : prelude.spell(value_type_of(type));
    if (!name.empty()) append(out, {' ', name});
    return out;
  }

  /// A parameter list for `arguments`, which names them `a`, `b` and `c`.
  std::string parameters_for(std::span<const Expr> arguments) {
    std::string list;
    char name = 'a';
    for (const Expr& argument : arguments) append(list, {list.empty() ? "" : ", ", spell(argument.type), ' ', name++});
    return list;
  }

  /// Defines a function, unless an equal one is there already, and gives its name.
  std::string helper(std::string_view purpose, const Type& result, std::string_view parameters, std::string_view body,
                     bool is_constexpr = true) {
    const std::string key = concat({purpose, spell(result), parameters, body});
    if (const std::size_t* known = numbers_.find(key)) return concat({"__gt_", purpose, *known});
    const std::size_t number = numbers_.size();
    numbers_[keys_.keep(key)] = number;
    std::string name = concat({"__gt_", purpose, number});
    append(helpers_, {"static __forceinline__ ", is_constexpr ? "constexpr " : "",
                      spell(result, concat({name, '(', parameters, ')'})), " { ", body, " }\n"});
    return name;
  }

  [[nodiscard]] const std::string& helpers() const { return helpers_; }

  Prelude prelude;
  bool is_writing_data = false;   ///< Whether NVRTC must be able to work out what is being written.
  bool has_extreme_data = false;  ///< Whether some data is infinite, NaN or denormal.

 private:
  std::string helpers_;
  TextStore keys_;
  Table<std::string_view, std::size_t> numbers_;
};

}  // namespace gputools::detail::emitter::cuda

#endif
