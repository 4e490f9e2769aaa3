R"cl(// "
// Radix sorts see a key as the unsigned integer `Key` of its size, and never change its bits.

#define RADIX 256
#define DIGITS ((uint)sizeof(Key))
#define TOP_BIT ((Key)1 << (8 * DIGITS - 1))

#if FLOATING

#define LAST_KEY ((Key)~(Key)0)
#define INFINITE ((Key)(DIGITS == 2 ? 0x7C00 : DIGITS == 4 ? 0x7F800000 : 0x7FF0000000000000))

// An integer that rises in the order wanted. Both zeros give the same one, and every NaN gives the largest.
INLINE Key ordered(Key key) {
  const Key magnitude = key & ~TOP_BIT;
  return magnitude > INFINITE ? LAST_KEY : (key >= TOP_BIT) != DESCENDING ? TOP_BIT - magnitude : TOP_BIT + magnitude;
}

#else

#define FLIPPED ((Key)((SIGNED ? TOP_BIT : 0) ^ (DESCENDING ? ~(Key)0 : 0)))
#define LAST_KEY ((Key)~FLIPPED)

INLINE Key ordered(Key key) { return key ^ FLIPPED; }

#endif

INLINE uint digit_of(Key key, uint pass) { return (uint)(ordered(key) >> 8 * pass) & (RADIX - 1); }
// )cl"
