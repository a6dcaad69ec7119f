// In: the operation's input, and the table of the chunks' sums. Out: the operation's outputs.
//
// There are few chunks, so each workgroup adds up the earlier ones' sums for itself, and no scan of the
// table comes between. For a small count there is no table, and it adds up their input.
#include "scan/chunks.glsl"

// Loaded at once, so that it arrives together with the first tile.
uint first_earlier_sum() {
  uint sum = 0u;
  if (has_table != 0u && invocation() < workgroup_index()) sum = load_word(table, invocation());
  return sum;
}

uint sum_before(const Chunk chunk, uint end, uint own) {
  if (has_table != 0u) {
    for (uint i = invocation() + INVOCATIONS; i < workgroup_index(); i += INVOCATIONS) own += load_word(table, i);
  } else {
    own = add_up(Chunk(0u, chunk.first_tile), end);
  }
  return workgroup_sum(own);
}

void main() {
  uint earlier = first_earlier_sum(), end = live_elements(), before = 0u;
  Chunk chunk = own_chunk(end);
  for (uint index = chunk.first_tile; index < chunk.end_tile; ++index) {
    Tile tile;
    uint own = load_tile(index, end, tile), tile_sum;
    prepare_stores(index, tile);
    if (index == chunk.first_tile && index > 0u) before = sum_before(chunk, end, earlier);
    barrier();
    uint before_slab = sum_before_slab(own, tile_sum);
    store_tile(index, end, tile, before + before_slab);
    before += tile_sum;
  }
  bool is_last = end == 0u ? workgroup_index() == 0u
                           : chunk.first_tile < chunk.end_tile && chunk.end_tile * TILE_ELEMENTS >= end;
  if (is_last && invocation() == 0u) store_end(before, end);
}
