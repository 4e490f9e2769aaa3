R"cl(// "
// Reductions and scans work on any monoid: a type `Total`, with `identity` and `combine`. `lift` makes a total of the
// element `x` at `i`. This one is the caller's operator.

typedef In Total;

INLINE Total identity(Call c) { return c.identity; }
INLINE Total combine(Call c, Total a, Total b) { return op(c, a, b); }
INLINE Total lift(In x, ulong i) { return x; }
// )cl"
