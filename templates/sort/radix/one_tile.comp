// In: at most one tile of the caller's elements. Out: the same, sorted for any request.
#define COHERENT_MEMORY
#include "block/tile_sort.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
  uint most_count;  // A larger live count is another algorithm's.
};

void main() {
  uint live = live_count(request, count, count_address);
  if (live == 0u || live > most_count) return;
  KeyOrder order = key_order(request);
  Tile tile;
  clear_tile(tile);
  if (takes_part(live)) load_tile(caller_source(request, keys_in, values_in), 0u, live, tile);
  FOR_EACH_ROW(r) tile.key[r] = map_key(order, tile.key[r]);
  // The last element is loaded by others than the one that stores there.
  memory_barrier();
  sort_tile(tile, live, request);
  store_tile(caller_sink(request, keys_out, values_out), tile, live, order);
}
