R"cl(// "
// How a group hands a total to later groups of its launch. They may spin until it comes only on NVIDIA, which starts
// groups in order and keeps them running.

// A slot of `c.status` starts as zeros and is written once. Each word carries its own flag, so no fence is needed.
INLINE void publish(Call c, uint slot, Total total) {
  const Words u = {total};
#pragma unroll
  for (uint k = 0; k < WORDS; ++k) ((volatile global ulong*)c.status)[slot * WORDS + k] = upsample(1u, u.words[k]);
}

INLINE bool peek(Call c, uint slot, Total* total) {
  Words u;
  uint ready = 1;
#pragma unroll
  for (uint k = 0; k < WORDS; ++k) {
    const ulong flagged = ((volatile global ulong*)c.status)[slot * WORDS + k];
    u.words[k] = (uint)flagged;
    ready &= (uint)(flagged >> 32);
  }
  *total = u.total;
  return ready;
}
// )cl"
