// A block radix sort. In: at most one tile of the caller's elements. Out: the same, sorted for any
// request. An invocation stores only to the places that it loads from, so in place is safe.
#include "block/radix_sort.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
};

shared Key first_key;
shared Value first_value;
shared uint varying_passes;

// A bit for each pass whose digit is not the same in all elements.
uint find_varying_passes(Tile tile, uint live) {
  if (invocation() == 0u) {
    first_key = tile.key[0];
    first_value = tile.value[0];
    varying_passes = 0u;
  }
  barrier();
  Key key_changes = Key(0u);
  Value value_changes = Value(0u);
  FOR_EACH_ROW(r) {
    uint if_live = mix(0u, ~0u, tile_place(r) < live);
    key_changes |= (tile.key[r] ^ first_key) & if_live;
    value_changes |= (tile.value[r] ^ first_value) & if_live;
  }
  uint seen = 0u;
  for (uint pass = 0u; pass < digit_passes(request); ++pass) {
    seen |= uint(extract(digit_of_pass(request, pass), key_changes, value_changes) != 0u) << pass;
  }
  atomicOr(varying_passes, seen);
  barrier();
  return varying_passes;
}

void main() {
  uint live = live_count(request, count, count_address);
  if (live == 0u) return;
  KeyOrder order = key_order(request);
  Source own = advance(caller_source(request, keys_in, values_in), tile_place(0u));
  Tile tile;
  FOR_EACH_ROW(r) {
    tile.key[r] = Key(0u);
    tile.value[r] = position_of(own, r * LANES);
    if (tile_place(r) < live) tile.key[r] = load_key(own, r * LANES);
    if (tile_place(r) < live && !own.makes_values) tile.value[r] = load_value(own, r * LANES);
  }
  FOR_EACH_ROW(r) tile.key[r] = map_key(order, tile.key[r]);
  radix_sort_tile(tile, live, request, find_varying_passes(tile, live));
  store_tile(caller_sink(request, keys_out, values_out), tile, live, order);
}
