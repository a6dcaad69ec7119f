// Sorts one tile by several digits, from the least significant up, as CUB's BlockRadixSort does. Every
// pass is a stable ranking, and the elements stay in the workgroup between them.
//
// Every invocation of the workgroup must reach each call.
#include "block/tile_rank.glsl"
#include "lib/sink.glsl"

// The keys are mapped. `passes` has a bit for each pass of the request to make.
void radix_sort_tile(inout Tile tile, uint elements, uint request, uint passes) {
  for (bool repairing = false; passes != 0u;) {
    uint digits[ROWS], ranks[ROWS];
    take_digits(tile, digit_of_pass(request, findLSB(passes)), elements, digits);
    rank_tile(digits, elements, repairing, ranks);
    check_ranks(digits, ranks);
    barrier();
    repairing = must_repair(repairing);
    if (!repairing) {
      move_to_ranks(tile.key, ranks);
      if (VALUE_WORDS != 0u) move_to_ranks(tile.value, ranks);
      passes &= passes - 1u;
    }
  }
}

// Unmaps the keys, and stores each element at its place in the tile.
void store_tile(const Sink to, Tile tile, uint elements, const KeyOrder order) {
  Sink own = advance(to, tile_place(0u));
  FOR_EACH_ROW(r) {
    if (tile_place(r) < elements) {
      store_key(own, r * LANES, unmap_key(order, tile.key[r]));
      store_value(own, r * LANES, tile.value[r]);
    }
  }
}
