// In: elements in the order of the digits before this pass's, and the scanned table. Out: the same,
// stably sorted by this pass's digit.
//
// A workgroup takes one chunk. The table says where the chunk's elements of each digit begin, and
// its tiles follow one another from there. No workgroup waits for another.
#include "radix/scatter_tiles.glsl"

uint end_tile;
uint next_index[OWNED];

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

void main() {
  if (!begin_pass()) return;
  uint chunk = workgroup_index(), first = first_tile_of(chunk, TILE_ELEMENTS);
  end_tile = first_tile_of(chunk + 1u, TILE_ELEMENTS);
  if (first == end_tile) return;
  FOR_EACH_OWNED(k) next_index[k] = load_word(table, owned_digit(k) * chunks + chunk);
  scatter_tiles(first);
}
