// Unique. In: keys. Out: the first of each run, its position, and after the last position the count.
#define OPERATION_ADDRESSES \
  Address keys_in;          \
  Address keys_out;         \
  Address positions_out;
#define OPERATION_WORDS uint takes_keys, takes_positions, ignored_low_bits, ignored_high_bits;
#include "scan/compact.glsl"

Sink kept_sink() { return stored_sink(keys_out, keys_out); }
bool moves_values() { return false; }

uvec2 shuffle(uvec2 words, uint from_lane) { return uvec2(shuffle(words.x, from_lane), shuffle(words.y, from_lane)); }

uint load_tile(uint index, uint end, out Tile tile) {
  // Past the end the last key repeats, which begins no run.
  Source from = stored_source(keys_in, keys_in);
  Key previous = load_key(from, clamp(slab_start(index), 1u, end) - 1u);
  if (slab_end(index) <= end) {
    Source own = advance(from, position(index, 0u));
    FOR_EACH_ROW(r) tile.keys[r] = load_key(own, r * LANES);
  } else {
    FOR_EACH_ROW(r) tile.keys[r] = load_key(from, min(position(index, r), end - 1u));
  }
  Key compared = shift_left(~Key(0u), ignored_low_bits) & shift_right(~Key(0u), ignored_high_bits);
  tile.kept = uint(position(index, 0u) == 0u);
  FOR_EACH_ROW(r) {
    // The first lane follows the last of the row before.
    Key neighbour = shuffle(pick(lane() == LANES - 1u, previous, tile.keys[r]), (lane() - 1u) % LANES);
    tile.kept |= uint(((tile.keys[r] ^ neighbour) & compared) != Key(0u)) << r;
    previous = tile.keys[r];
  }
  return uint(bitCount(tile.kept));
}

void prepare_stores(uint index, inout Tile tile) {}

void store_end(uint total, uint end) {
  store_total(total);
  if (takes_positions != 0u) store(positions_out, total, end);
}
