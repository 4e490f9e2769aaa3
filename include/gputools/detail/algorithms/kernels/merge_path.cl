R"cl(// "
// Odeh and others, "Merge Path: parallel merging made simple" (2012). A merge sort doubles the `width` of its sorted
// stretches in each pass. An order that contradicts itself gives a wrong result, but no access outside the data.

// Defines a function that tells how many of the first `steps` of a stable merge come from `a`.
#define DEFINE_SPLIT(name, space, Size)                                                                \
  INLINE Size name(Call c, space const Key* a, Size a_size, space const Key* b, Size b_size, Size steps) { \
    Size low = sub_sat(steps, b_size);                                                                  \
    for (Size high = min(steps, a_size); low < high;) {                                                \
      const Size middle = (low + high) / 2;                                                            \
      if (precedes(c, b[steps - 1 - middle], a[middle])) {                                             \
        high = middle;                                                                                 \
      } else {                                                                                         \
        low = middle + 1;                                                                              \
      }                                                                                                \
    }                                                                                                  \
    return low;                                                                                        \
  }

DEFINE_SPLIT(gputools_split_global, global, ulong)
DEFINE_SPLIT(gputools_split_local, local, uint)

// Two neighbouring stretches.
typedef struct {
  ulong start;
  ulong middle;
  ulong end;
} Stretches;

// Those whose merge has the output `i`.
INLINE Stretches stretches_around(Call c, ulong i, ulong width) {
  const ulong start = i - i % (2 * width);
  const Stretches found = {start, min(start + width, c.n), min(start + 2 * width, c.n)};
  return found;
}

// Where the merge stands in the first stretch when it comes to the output `i`.
INLINE ulong split_at(Call c, global const Key* keys, Stretches s, ulong i) {
  return s.start +
         gputools_split_global(c, keys + s.start, s.middle - s.start, keys + s.middle, s.end - s.middle, i - s.start);
}
// )cl"
