// In: at most one block of the caller's elements. Out: the same, sorted for any request.
#include "block/stable_sort.glsl"
#include "lib/sink.glsl"
#include "lib/source.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys;
  Address values;
  Address keys_in;
  Address values_in;
};

uint live;

#define FOR_EACH_LIVE_PLACE(action)                                                     \
  Source from = advance(caller_source(request, keys_in, values_in), linear_index(0u)); \
  Sink to = advance(caller_sink(request, keys, values), linear_index(0u));             \
  int room = int(live - linear_index(0u));                                              \
  FOR_EACH_ROW(r) {                                                                     \
    uint offset = r * LANES;                                                            \
    if (int(offset) < room) action;                                                     \
  }

void load_own_keys(inout Key own[ROWS]) { FOR_EACH_LIVE_PLACE(own[r] = load_key(from, offset)) }
void load_own_values(inout Value own[ROWS]) { FOR_EACH_LIVE_PLACE(own[r] = load_or_make_value(from, offset)) }
void store_own_keys(Key own[ROWS]) { FOR_EACH_LIVE_PLACE(store_key(to, offset, own[r])) }
void store_own_values(Value own[ROWS]) { FOR_EACH_LIVE_PLACE(store_value(to, offset, own[r])) }

void main() {
  live = live_count(request, count, count_address);
  sort_stably(request, CEIL_DIV(live, SLAB_KEYS) * LANES, LANES, false);
}
