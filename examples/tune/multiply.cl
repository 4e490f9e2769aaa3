// c = a b, for square matrices stored row after row. `n` is a multiple of the tile's sides and of DEPTH.
//
// A group of GROUP_X by GROUP_Y items computes one tile of c, and each item ROWS by COLUMNS elements of it. The group
// walks along a's rows and down b's columns DEPTH elements at a time, sharing each step's part in local memory.

#define TILE_WIDTH (GROUP_X * COLUMNS)
#define TILE_HEIGHT (GROUP_Y * ROWS)

kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1))) void multiply(uint n, global const float* a,
                                                                                global const float* b, global float* c) {
  local float part_of_a[TILE_HEIGHT][DEPTH];
  local float part_of_b[DEPTH][TILE_WIDTH];
  const uint x = get_local_id(0), y = get_local_id(1);
  const uint left = get_group_id(0) * TILE_WIDTH, top = get_group_id(1) * TILE_HEIGHT;
  float sums[ROWS][COLUMNS] = {{0}};

  for (uint step = 0; step < n; step += DEPTH) {
    for (uint i = y * GROUP_X + x; i < TILE_HEIGHT * DEPTH; i += GROUP_X * GROUP_Y) {
      part_of_a[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * n + step + i % DEPTH];
    }
    for (uint i = y * GROUP_X + x; i < DEPTH * TILE_WIDTH; i += GROUP_X * GROUP_Y) {
      part_of_b[i / TILE_WIDTH][i % TILE_WIDTH] = b[(step + i / TILE_WIDTH) * n + left + i % TILE_WIDTH];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint k = 0; k < DEPTH; ++k) {
      for (uint row = 0; row < ROWS; ++row) {
        for (uint column = 0; column < COLUMNS; ++column) {
          sums[row][column] += part_of_a[y + row * GROUP_Y][k] * part_of_b[k][x + column * GROUP_X];
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (uint row = 0; row < ROWS; ++row) {
    for (uint column = 0; column < COLUMNS; ++column) {
      c[(top + y + row * GROUP_Y) * n + left + x + column * GROUP_X] = sums[row][column];
    }
  }
}
