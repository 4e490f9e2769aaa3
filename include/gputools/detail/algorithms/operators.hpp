#ifndef GPUTOOLS_DETAIL_ALGORITHMS_OPERATORS_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_OPERATORS_HPP

// Operators and orders with their types erased.

#include <gputools/detail/algorithms/formula.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace gputools::detail::algorithms {

/// An associative operator. It borrows what it refers to.
struct Operation {
  Operand function;  ///< Its `type` is the one that it works on.
  const void* identity;
  bool commutes;
  const ElementType* packed = nullptr;  ///< A vector of 16 of its integers, if it works on that too.
};

/// It borrows what it refers to.
struct Order {
  Operand less;           ///< Tells whether `a` comes before `b`. Its `type` is theirs.
  bool by_value = false;  ///< Whether it is the order of numbers, which a radix sort can follow.
  bool descending = false;
};

enum class Builtin : std::uint8_t {
  plus,
  multiplies,
  bit_and,
  bit_or,
  bit_xor,
  minimum,
  maximum,
  float_minimum,
  float_maximum,
  less,
  greater
};

inline const Formula& formula_of(Builtin builtin) {
  static constexpr std::array<Formula, 11> formulas{{{"a + b"},
                                                     {"a * b"},
                                                     {"a & b"},
                                                     {"a | b"},
                                                     {"a ^ b"},
                                                     {"min(a, b)"},
                                                     {"max(a, b)"},
                                                     {"b < a || a != a ? b : a"},
                                                     {"b > a || a != a ? b : a"},
                                                     {"!(a >= b) && a == a"},
                                                     {"!(a <= b) && a == a"}}};
  return formulas[static_cast<std::size_t>(builtin)];
}

/// The order of numbers in which NaNs come last.
inline Order order_of_numbers(const ElementType& type, bool descending) {
  return {{&type, 0, {}, &formula_of(descending ? Builtin::greater : Builtin::less)}, true, descending};
}

}  // namespace gputools::detail::algorithms

#endif
