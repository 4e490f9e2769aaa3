R"cl(// "
// The monoid of reduce_by_key: how many runs have started, and the total of the last. A head is the first of a run.

typedef struct {
  Index heads;
  Values value;
} Total;

INLINE Total keyed(Index heads, Values value) {
  const Total total = {heads, value};
  return total;
}

INLINE Total identity(Call c) { return keyed(0, c.identity); }

INLINE Total combine(Call c, Total a, Total b) {
  return keyed(a.heads + b.heads, b.heads != 0 ? b.value : op(c, a.value, b.value));
}
// )cl"
