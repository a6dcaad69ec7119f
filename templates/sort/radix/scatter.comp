// In: elements in the order of the digits before this pass's, and the scanned table. Out: the same,
// stably sorted by this pass's digit.
//
// A workgroup takes one chunk. The table says where the chunk's elements of each digit begin, and
// its tiles follow one another from there. No workgroup waits for another.
#include "sort/radix/chunk.glsl"

void main() {
  if (!begin_pass()) return;
  uint chunk = workgroup_index(), first = first_tile_of(chunk, TILE_ELEMENTS);
  end_tile = first_tile_of(chunk + 1u, TILE_ELEMENTS);
  if (first == end_tile) return;
  FOR_EACH_OWNED(k) next_index[k] = load_word(table, owned_digit(k) * chunks + chunk);
  scatter_tiles(first);
}
