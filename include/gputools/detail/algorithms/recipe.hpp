#ifndef GPUTOOLS_DETAIL_ALGORITHMS_RECIPE_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_RECIPE_HPP

// All that decides the text of a program, and the arguments of its kernels.

#include <gputools/detail/algorithms/formula.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace gputools::detail::algorithms {

/// A member of the kernels' `Call`: a value, or a pointer.
struct Slot {
  enum class Kind : std::uint8_t {
    value,
    element,  ///< Memory that is read element by element.
    whole,    ///< Memory that is read anywhere.
    output,
    wide_output,  ///< An output that wide accesses write if it is aligned for them.
  };
  Kind kind;
  const char* name;         ///< Null for an argument of a formula.
  const ElementType* type;  ///< Null for a pointer to `void`.
  Range memory{};
  const void* bytes = nullptr;  ///< A value, or null if that is `word`.
  std::uint64_t word = 0;
  std::size_t same_as = 0;  ///< The first slot with the same elements, so that an expression and its call share a read.
};

/// Something that the kernels know by a name.
struct Role {
  enum class Kind : std::uint8_t {
    sequence,  ///< `name_at` and `name_read` give elements of `result`, which is called `Name`.
    function,  ///< `name(c, a, b)` gives a `result`.
    type,      ///< `Name` is `result`.
    equality,  ///< `equal(a, b)` compares two `result`s.
    number,    ///< `name` is a macro for `operand.size`.
  };
  Kind kind;
  const char* name;
  const ElementType* result = nullptr;
  Operand operand{};
  std::size_t first_slot = 0;  ///< The slots of `operand` follow, in the order of a walk over its arguments.
};

struct Recipe {
  std::vector<Slot> slots;
  std::vector<Role> roles;
  std::vector<std::string_view> texts;
};

}  // namespace gputools::detail::algorithms

#endif
