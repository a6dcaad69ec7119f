// In: at most one tile of the caller's elements. Out: the same, sorted for any request.
// An invocation stores only to the places that it loads from, so in place is safe.
#include "block/tile_sort.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
};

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
  sort_tile(tile, live, request);
  store_tile(caller_sink(request, keys_out, values_out), tile, live, order);
}
