// Compaction: each element counts 1 if it is kept, so the sum before it is its place in the output.
//
// A slab is rows of an element for each lane. A ballot ranks a row, whose kept elements then go to
// neighbouring places. So stores are coalesced with no shared memory.
//
// The push block has `takes_keys`, `takes_positions` and `positions_out`.
#include "lib/sink.glsl"
#include "scan/operation.glsl"

// The operation defines these.
Sink kept_sink();
bool moves_values();

struct Tile {
  uint kept;  // A bit for each row.
  Key keys[ROWS];
  Value values[ROWS];
};

uint position(uint tile_index, uint r) { return slab_start(tile_index) + lane() + r * LANES; }
bool is_kept(const Tile tile, uint r) { return (tile.kept & 1u << r) != 0u; }

void store_tile(uint index, uint end, const Tile tile, uint before) {
  FOR_EACH_ROW(r) {
    uvec2 keeping = ballot(is_kept(tile, r));
    uint place = before + count_lanes(keeping & lanes_below());
    before += count_lanes(keeping);
    if (is_kept(tile, r)) {
      if (takes_keys != 0u) store_key(kept_sink(), place, tile.keys[r]);
      if (moves_values()) store_value(kept_sink(), place, tile.values[r]);
      if (takes_positions != 0u) store(positions_out, place, position(index, r));
    }
  }
}
