R"cl(// "
// The sub-group layer. On NVIDIA a sub-group is a warp, reached by inline PTX because that vendor's OpenCL has no
// sub-group functions. Elsewhere each item is a sub-group of its own.

#define WORDS ((sizeof(Total) + 3) / 4)

typedef union {
  Total total;
  uint words[WORDS];
} Words;

#if LANES == 1

INLINE Total reduce_lanes(Call c, Total x) { return x; }

#else

INLINE uint ballot(bool vote) {
  uint votes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
               : "=r"(votes)
               : "r"((uint)vote));
  return votes;
}

INLINE uint lowest_lane(uint lanes) { return 31 - clz(lanes & -lanes); }

// Orders the sub-group's accesses to local memory.
INLINE void meet_lanes(void) { asm volatile("bar.warp.sync -1;" ::: "memory"); }

// The `x` of lane `from % LANES`.
INLINE uint shuffle_word(uint x, uint from) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(x) : "r"(from));
  return x;
}

INLINE Total shuffle_total(Total x, uint from) {
  Words u = {x};
#pragma unroll
  for (uint k = 0; k < WORDS; ++k) u.words[k] = shuffle_word(u.words[k], from);
  return u.total;
}

// Lane 0 gets the total of all lanes.
INLINE Total reduce_lanes(Call c, Total x) {
#pragma unroll
  for (uint step = 1; step < LANES; step *= 2) x = combine(c, x, shuffle_total(x, LANE + step));
  return x;
}

// Each lane gets the total up to and with its own.
INLINE Total scan_lanes(Call c, Total x) {
#pragma unroll
  for (uint step = 1; step < LANES; step *= 2) {
    const Total before = shuffle_total(x, LANE - step);
    if (LANE >= step) x = combine(c, before, x);
  }
  return x;
}

#endif
// )cl"
