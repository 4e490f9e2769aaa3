#ifndef GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_MEMORY_HPP
#define GPUTOOLS_DETAIL_COMPILER_EMIT_CUDA_MEMORY_HPP

// The loads and stores that C++ cannot be left to do itself.

#include <gputools/detail/compiler/emit/cuda/support.hpp>
#include <gputools/detail/compiler/syntax/tree/expression.hpp>
#include <gputools/detail/support/message.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace gputools::detail::emitter::cuda {

/// Whether the object `e` is volatile, or may be misaligned, which a GPU does not forgive.
inline bool needs_care(const Expr& e) {
  if (is_empty(e.type)) return false;
  return e.type.is_volatile || (e.alignment != 0 && e.alignment < natural_alignment(e.type));
}

enum class Transfer : std::uint8_t { load, store };

/// A function that loads from or stores to an address like that of `e`, in the widest words that are safe.
inline std::string careful_access(Support& support, const Expr& e, Transfer transfer) {
  const bool is_store = transfer == Transfer::store;
  const std::string parameters = is_store ? concat({"void *p, ", support.spell(e.type, "a")}) : concat({"void *p"});
  std::size_t word = natural_alignment(e.type);
  if (e.alignment != 0 && e.alignment < word) word = e.alignment;
  std::string body;
  if (e.type.is_scalar() && !e.type.is_half() && word == size_of(e.type)) {
    const std::string memory = concat({"*(", support.spell(e.type, "volatile *"), ")p"});
    body = is_store ? concat({memory, " = a; return a;"}) : concat({"return ", memory, ';'});
  } else {
    if (word > 8) word = 8;
    const std::string unit = support.spell(number_type(syntax::integer_of(word, false)));
    const std::string memory = concat({"((", unit, e.type.is_volatile ? " volatile" : "", " *)p)[i]"});
    const std::size_t words = size_of(e.type) / word;
    body = concat({"union { ", support.spell(e.type, "value"), "; ", unit, " words[", words, "]; } u; ",
                   is_store ? "u.value = a; " : "", words <= 128 ? "_Pragma(\"unroll\") " : "", "for (int i = 0; i < ",
                   words, "; ++i) ", is_store ? memory : "u.words[i]", " = ", is_store ? "u.words[i]" : memory,
                   "; return u.value;"});
  }
  return support.helper(is_store ? "store" : "load", e.type, parameters, body, false);
}

/// The alignment of a variable's storage. Sources often read a shared array of scalars as vectors.
inline std::size_t storage_alignment(const Variable& variable) {
  const Type& type = variable.type;
  const bool is_shared = variable.is_data || type.space == Space::local;
  std::size_t alignment = is_shared && size_of(type) >= 16 ? 16 : 1;
  for (const std::size_t each : {variable.alignment, alignment_of(type), natural_alignment(type)}) {
    if (each > alignment) alignment = each;
  }
  return alignment;
}

}  // namespace gputools::detail::emitter::cuda

#endif
