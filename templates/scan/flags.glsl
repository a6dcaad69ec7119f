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

Source kept_source() { return stored_source(keys_in, values_in); }
Sink kept_sink() { return stored_sink(keys_out, values_out); }
bool moves_values() { return VALUE_WORDS != 0u && takes_values != 0u; }

uint load_tile(uint index, uint end, out Tile tile) {
  uint flags[ROWS];
  FOR_EACH_ROW(r) flags[r] = read_word(keep, min(position(index, r), end - 1u));
  tile.kept = 0u;
  FOR_EACH_ROW(r) tile.kept |= uint(all(bvec2(flags[r] != 0u, position(index, r) < end))) << r;
  return uint(bitCount(tile.kept));
}

void store_end(uint total, uint end) { store_total(total); }
