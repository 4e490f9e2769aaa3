R"cl(// "
// The monoid of min_element and max_element: the best element so far, and where it is.

typedef struct {
  ulong index;
  In value;
} Total;

INLINE Total identity(Call c) {
  const Total none = {ULONG_MAX, 0};
  return none;
}

INLINE Total combine(Call c, Total a, Total b) {
  if (a.index == ULONG_MAX || b.index == ULONG_MAX) return a.index < b.index ? a : b;
  return precedes(c, b.value, a.value) || (equal(b.value, a.value) && b.index < a.index) ? b : a;
}

INLINE Total lift(In x, ulong i) {
  const Total one = {equal(x, x) ? i : ULONG_MAX, x};
  return one;
}
// )cl"
