R"cl(// "
// Philox4x32-10, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011).
uint4 gputools_philox(ulong seed, ulong counter) {
  uint4 x = (uint4)((uint)counter, (uint)(counter >> 32), 0, 0);
  uint2 key = (uint2)((uint)seed, (uint)(seed >> 32));
  for (int turn = 0; turn < 10; ++turn) {
    const ulong p = (ulong)0xD2511F53u * x.x;
    const ulong q = (ulong)0xCD9E8D57u * x.z;
    x = (uint4)((uint)(q >> 32) ^ x.y ^ key.x, (uint)q, (uint)(p >> 32) ^ x.w ^ key.y, (uint)p);
    key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
  }
  return x;
}

// Words 2j and 2j + 1 of the stream.
uint2 gputools_word_pair(ulong seed, ulong j) {
  const uint4 words = gputools_philox(seed, j / 2);
  return j % 2 == 0 ? words.lo : words.hi;
}

uint gputools_bits(ulong seed, ulong j) {
  const uint2 pair = gputools_word_pair(seed, j / 2);
  return j % 2 == 0 ? pair.x : pair.y;
}

float gputools_float(uint word) { return (word >> 8) * 0x1p-24f; }

// Box and Muller's transform. 1 - u is never 0, so its logarithm is finite. A copy for each element of a tile would
// take seconds to compile.
__attribute__((noinline)) float gputools_normal_float(ulong seed, ulong j) {
  const uint2 pair = gputools_word_pair(seed, j / 2);
  const float angle = 2 * gputools_float(pair.y);
  return sqrt(-2 * log(1 - gputools_float(pair.x))) * (j % 2 == 0 ? cospi(angle) : sinpi(angle));
}

#ifdef cl_khr_fp64
double gputools_double(uint2 pair) { return (upsample(pair.y, pair.x) >> 11) * 0x1p-53; }

__attribute__((noinline)) double gputools_normal_double(ulong seed, ulong j) {
  const uint4 words = gputools_philox(seed, j / 2);
  const double angle = 2 * gputools_double(words.hi);
  return sqrt(-2 * log(1 - gputools_double(words.lo))) * (j % 2 == 0 ? cospi(angle) : sinpi(angle));
}
#endif
// )cl"
