R"cl(// "
// Notes the first value of a call that does not fit, for the next wait. faults.hpp has the messages.

#define BAD_INDEX 1
#define BAD_OFFSET 2
#define FALLING_OFFSET 3
#define SHORT_OUTPUT 4
#define NARROW_TYPE 5

INLINE void fail(Call c, ulong kind, ulong value, ulong limit) {
  if (atomic_xchg((volatile global uint*)c.failed, 1) != 0) return;
  global ulong* record = (global ulong*)c.fault;
  if (record[0] != 0) return;
  record[0] = kind;
  record[1] = c.call;
  record[2] = value;
  record[3] = limit;
}

// Returns `value`, which is about to be stored in a type that holds up to `most`.
INLINE ulong narrowed(Call c, ulong value, ulong most) {
  if (value > most) fail(c, NARROW_TYPE, value, most);
  return value;
}
// )cl"
