// The last step of a pass by count, scan and scatter; CUB calls it the downsweep. In: elements in the
// order of the digits before this pass's, and the scanned table. Out: the same, stably sorted by this
// pass's digit.
//
// A workgroup takes one chunk. The table says where the chunk's elements of each digit begin, and
// its tiles follow one another from there. No workgroup waits for another.
#include "block/scatter.glsl"
#include "sort/radix/chunks.glsl"

void main() {
  Pass pass;
  uint begin, starts[OWNED];
  if (!begin_chunk(pass, begin)) return;
  FOR_EACH_OWNED(k) starts[k] = load_word(table, table_index(owned_digit(k), workgroup_index()));
  Tile tile;
  load_pass_tile(pass, begin, tile);
  scatter_chunk(pass, begin, tile, starts);
}
