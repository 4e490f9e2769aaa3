R"cl(// "
// A sort moves its keys and values between two sides: the caller's buffers, and spare ones of the same size.

#if HAS_VALUES
#define WITH_VALUES(code) code
#else
#define WITH_VALUES(code)
#endif

typedef struct {
  global Key* keys;
  WITH_VALUES(global Value* values;)
} Side;

INLINE Side side(Call c, bool spare) {
  Side chosen;
  chosen.keys = spare ? (global Key*)c.spare_keys : c.key;
  WITH_VALUES(chosen.values = spare ? (global Value*)c.spare_values : c.value;)
  return chosen;
}

INLINE void move_pair(Side from, ulong i, Side to, ulong j) {
  to.keys[j] = from.keys[i];
  WITH_VALUES(to.values[j] = from.values[i];)
}
// )cl"
