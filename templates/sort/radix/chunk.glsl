// The kernel's part of scatter_tiles() for a chunk: tiles that one workgroup takes in their order.
#include "sort/radix/scatter_tiles.glsl"

uint end_tile;
uint next_index[OWNED];  // Where the chunk's next element of each digit goes.

void begin_tile() {}
void announce_runs(uint tile) {}
uint tile_after(uint tile) { return tile + 1u < end_tile ? tile + 1u : NO_TILE; }

void place_runs(uint tile) {
  FOR_EACH_OWNED(k) {
    rank_to_index[owned_digit(k)] = next_index[k] - run_rank[k];
    next_index[k] += run_length[k];
  }
  barrier();
}
