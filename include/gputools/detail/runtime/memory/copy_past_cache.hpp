#ifndef GPUTOOLS_DETAIL_RUNTIME_MEMORY_COPY_PAST_CACHE_HPP
#define GPUTOOLS_DETAIL_RUNTIME_MEMORY_COPY_PAST_CACHE_HPP

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace gputools::detail {

/// Copies with stores that go straight to memory, where the processor has them. A device reads memory much faster
/// than it reads lines that are still dirty in some core's cache.
inline void copy_past_cache(std::span<const std::byte> from, std::byte* to) noexcept {
  std::size_t done = 0;
#ifdef __SSE2__
  if (reinterpret_cast<std::uintptr_t>(to) % 16 == 0) {
    for (; done + 64 <= from.size(); done += 64) {
      const auto* in = reinterpret_cast<const __m128i*>(from.data() + done);
      auto* out = reinterpret_cast<__m128i*>(to + done);
      const __m128i a = _mm_loadu_si128(in);
      const __m128i b = _mm_loadu_si128(in + 1);
      const __m128i c = _mm_loadu_si128(in + 2);
      const __m128i d = _mm_loadu_si128(in + 3);
      _mm_stream_si128(out, a);
      _mm_stream_si128(out + 1, b);
      _mm_stream_si128(out + 2, c);
      _mm_stream_si128(out + 3, d);
    }
    _mm_sfence();
  }
#endif
  std::memcpy(to + done, from.data() + done, from.size() - done);
}

}  // namespace gputools::detail

#endif
