// Unique. In: keys. Out: the first of each run, its position, and after the last position the count.
#define OPERATION_ADDRESSES \
  Address keys_in;          \
  Address keys_out;         \
  Address positions_out;
#define OPERATION_WORDS uint takes_keys, takes_positions, ignored_low_bits, ignored_high_bits;
#include "scan/compact.glsl"

Sink kept_sink() { return stored_sink(keys_out, keys_out); }
bool moves_values() { return false; }

uint load_tile(uint index, uint end, out Tile tile) {
  // The cache serves the second load of each key. Past the end the last key repeats, which begins no run.
  Source from = stored_source(keys_in, keys_in);
  Key previous[ROWS];
  if (is_whole(index, end)) {
    Source own = advance(from, position(index, 0u));
    previous[0] = load_key(from, max(position(index, 0u), 1u) - 1u);
    FOR_EACH_ROW(r) tile.keys[r] = load_key(own, r * LANES);
    FOR_EACH_ROW(r) if (r > 0u) previous[r] = load_key(own, r * LANES - 1u);
  } else {
    FOR_EACH_ROW(r) {
      tile.keys[r] = load_key(from, min(position(index, r), end - 1u));
      previous[r] = load_key(from, clamp(position(index, r), 1u, end) - 1u);
    }
  }
  Key compared = shift_left(~Key(0u), ignored_low_bits) & shift_right(~Key(0u), ignored_high_bits);
  tile.kept = uint(position(index, 0u) == 0u);
  FOR_EACH_ROW(r) tile.kept |= uint(((tile.keys[r] ^ previous[r]) & compared) != Key(0u)) << r;
  return uint(bitCount(tile.kept));
}

void prepare_stores(uint index, inout Tile tile) {}

void store_end(uint total, uint end) {
  store_total(total);
  if (takes_positions != 0u) store(positions_out, total, end);
}
