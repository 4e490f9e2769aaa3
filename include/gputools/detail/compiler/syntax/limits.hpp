#ifndef GPUTOOLS_DETAIL_COMPILER_SYNTAX_LIMITS_HPP
#define GPUTOOLS_DETAIL_COMPILER_SYNTAX_LIMITS_HPP

// What the compiler refuses, so that no source exhausts its stack, NVRTC's stack or the memory.

#include <cstddef>

namespace gputools::detail::syntax {

inline constexpr std::size_t nesting_limit = 256;  ///< Brackets, blocks, prefix operators and derived types.
inline constexpr std::size_t chain_limit = 4096;   ///< Operators in one chain, plus the `else if` around it.
inline constexpr std::size_t object_limit = std::size_t{1} << 40U;       ///< The bytes of one type.
inline constexpr std::size_t initializer_limit = std::size_t{1} << 22U;  ///< Initialised elements in a program.
inline constexpr std::size_t name_limit = 1024;                          ///< The characters of a name.
inline constexpr std::size_t output_limit = std::size_t{1} << 28U;       ///< The bytes that an emitter writes.
inline constexpr std::size_t operand_limit = 1024;                       ///< The operands of one `asm`.
inline constexpr std::size_t case_limit = std::size_t{1} << 16U;         ///< Values in all its `case` ranges.

}  // namespace gputools::detail::syntax

#endif
