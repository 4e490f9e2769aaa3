R"cl(// "
// The monoid of counts.

typedef Index Total;

INLINE Total identity(Call c) { return 0; }
INLINE Total combine(Call c, Total a, Total b) { return a + b; }
INLINE Total lift(uchar x, ulong i) { return x; }
// )cl"
