#ifndef GPUTOOLS_DETAIL_RUNTIME_CACHE_REVISION_HPP
#define GPUTOOLS_DETAIL_RUNTIME_CACHE_REVISION_HPP

// Written by scripts/revision.py.

#include <cstdint>

namespace gputools::detail {

/// A checksum of the code that builds kernels. It is part of every key, so a change there is a miss.
inline constexpr std::uint64_t compiler_revision = 0xC0FBA65961C58CED;

}  // namespace gputools::detail

#endif
