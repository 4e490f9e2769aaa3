#ifndef GPUTOOLS_DETAIL_ALGORITHMS_CHECKS_HPP
#define GPUTOOLS_DETAIL_ALGORITHMS_CHECKS_HPP

// What a call checks before it queues anything.

#include <gputools/detail/algorithms/formula.hpp>

#include <cstddef>
#include <initializer_list>

namespace gputools::detail::algorithms {

inline void check_size(const char* call, const char* what, const Operand& operand, std::size_t expected) {
  if (operand.size != expected) {
    fail(ErrorCode::invalid_argument, {call, ": expected ", what, " to have ", expected,
                                       expected == 1 ? " element" : " elements", ", got ", operand.size});
  }
}

/// With `in_place`, the output may be the very range that is read element by element.
inline void check_apart(const char* call, const Operand& out, const Operand& in, bool in_place = false) {
  if (in.formula != nullptr) {
    for (const Argument& argument : in.formula->arguments) {
      check_apart(call, out, argument.operand, in_place && argument.kind == Argument::Kind::element);
    }
  }
  const Range& a = out.memory;
  const Range& b = in.memory;
  if (a.block != b.block || std::max(a.offset, b.offset) >= std::min(a.offset + a.size, b.offset + b.size)) return;
  if (in_place && a.offset == b.offset && a.size == b.size) return;
  fail(ErrorCode::invalid_argument, {call, ": an output overlaps another argument, at bytes ", a.offset, " to ",
                                     a.offset + a.size, " and ", b.offset, " to ", b.offset + b.size, " of a buffer"});
}

/// Checks that no output overlaps an input or another output.
inline void check_apart(const char* call, std::initializer_list<Operand> outputs,
                        std::initializer_list<Operand> inputs) {
  for (const Operand* out = outputs.begin(); out != outputs.end(); ++out) {
    for (const Operand& in : inputs) check_apart(call, *out, in);
    for (const Operand* other = outputs.begin(); other != out; ++other) check_apart(call, *out, *other);
  }
}

}  // namespace gputools::detail::algorithms

#endif
