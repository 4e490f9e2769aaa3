R"cl(// "
// How a group on NVIDIA goes over its tile. Each sub-group has ROWS consecutive rows, and each lane has WIDTH
// consecutive elements of a row, which it moves by one wide access where it can.

#if LANES > 1

#define ROW (LANES * WIDTH)
#define TILE (GROUP * WIDTH * ROWS)
#define TILE_START (get_group_id(0) * TILE)
#define LANE_START (SUB_GROUP * ROWS * ROW + LANE * WIDTH)

#define EACH_ROW(r) _Pragma("unroll") for (uint r = 0; r < ROWS; ++r)
#define EACH_COLUMN(k) _Pragma("unroll") for (uint k = 0; k < WIDTH; ++k)

#define WIDE_UNION(T)                           \
  union {                                       \
    T elements[WIDTH];                          \
    uint4 quads[(WIDTH * sizeof(T) + 15) / 16]; \
    uint2 pair;                                 \
    uint word;                                  \
  }
#define EACH_QUAD(T, k) _Pragma("unroll") for (uint k = 0; k < WIDTH * sizeof(T) / 16; ++k)

#define READ_WIDE(T, from, to)                                                                    \
  WIDE_UNION(T) u;                                                                                \
  if (WIDTH * sizeof(T) % 16 == 0) EACH_QUAD(T, k) u.quads[k] = ((global const uint4*)(from))[k]; \
  else if (WIDTH * sizeof(T) == 8) u.pair = *(global const uint2*)(from);                         \
  else if (WIDTH * sizeof(T) == 4) u.word = *(global const uint*)(from);                          \
  else EACH_COLUMN(k) u.elements[k] = (from)[k];                                                  \
  EACH_COLUMN(k) to[k] = u.elements[k]

#define WRITE_WIDE(T, from, to)                                                           \
  WIDE_UNION(T) u;                                                                        \
  EACH_COLUMN(k) u.elements[k] = from[k];                                                 \
  if (WIDTH * sizeof(T) % 16 == 0) EACH_QUAD(T, k)((global uint4*)(to))[k] = u.quads[k];  \
  else if (WIDTH * sizeof(T) == 8) *(global uint2*)(to) = u.pair;                         \
  else if (WIDTH * sizeof(T) == 4) *(global uint*)(to) = u.word;                          \
  else EACH_COLUMN(k)(to)[k] = u.elements[k]

// Reads WIDTH elements of the sequence `x`. Unless the read is `wide`, the last element stands in for any past it.
#define READ(x, c, i, wide, to) \
  if (wide) x##_read(c, i, to); \
  else EACH_COLUMN(k) to[k] = x##_at(c, min(i + k, c.n - 1))

INLINE bool is_aligned(Call c) { return (ADDRESSES) % 16 == 0; }
INLINE bool is_wide_tile(Call c) { return is_aligned(c) && TILE_START + TILE <= c.n; }

// Orders global accesses for the whole device, which OpenCL's own fence does not promise.
INLINE void fence_device(void) { asm volatile("membar.gl;" ::: "memory"); }

// Whether this is the last group to get here. If so it sees all that the others have written. `arrived` starts at 0.
INLINE bool is_last_group(global uint* arrived, local uint* ticket) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (ITEM == 0) {
    fence_device();
    *ticket = atomic_inc(arrived);
    fence_device();
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *ticket == get_num_groups(0) - 1;
}

#endif
// )cl"
