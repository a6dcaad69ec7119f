// Select. In: elements, and a flag for each. Out: those whose flags are not zero, in their order.
#define OPERATION_ADDRESSES \
  Address keep;             \
  Address keys_in;          \
  Address keys_out;         \
  Address values_in;        \
  Address values_out;       \
  Address positions_out;
#define OPERATION_WORDS uint takes_keys, takes_values, takes_positions;
#include "scan/compact.glsl"

Sink kept_sink() { return stored_sink(keys_out, values_out); }
bool moves_values() { return VALUE_WORDS != 0u && takes_values != 0u; }

uint load_tile(uint index, uint end, out Tile tile) {
  uint flags[ROWS];
  if (slab_end(index) <= end) {
    Address own = advance(keep, position(index, 0u));
    FOR_EACH_ROW(r) flags[r] = read_word(own, r * LANES);
  } else {
    FOR_EACH_ROW(r) flags[r] = read_word(keep, min(position(index, r), end - 1u));
    FOR_EACH_ROW(r) flags[r] = mix(0u, flags[r], position(index, r) < end);
  }
  tile.kept = 0u;
  FOR_EACH_ROW(r) tile.kept |= uint(flags[r] != 0u) << r;
  return uint(bitCount(tile.kept));
}

// Only kept elements are loaded.
void prepare_stores(uint index, inout Tile tile) {
  Source from = advance(stored_source(keys_in, values_in), position(index, 0u));
  uint with_keys = takes_keys != 0u ? tile.kept : 0u, with_values = moves_values() ? tile.kept : 0u;
  FOR_EACH_ROW(r) {
    tile.keys[r] = Key(0u);
    tile.values[r] = Value(0u);
    if ((with_keys & 1u << r) != 0u) tile.keys[r] = load_key(from, r * LANES);
    if ((with_values & 1u << r) != 0u) tile.values[r] = load_value(from, r * LANES);
  }
}

void store_end(uint total, uint end) { store_total(total); }
