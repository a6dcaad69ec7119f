// A bitonic network. In: the caller's elements, in any order. Out: each block sorted, and encoded unless
// it is the only one. An invocation stores only to the places that it loads from, so in place is safe.
#include "block/network.glsl"
#include "sort/bitonic/store_block.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys;
  Address values;
  Address keys_in;
  Address values_in;
};

void main() {
  uint total = live_count(request, count, count_address);
  uint first = workgroup_index() * BLOCK_KEYS;
  if (first >= total) return;

  // All loads go out before any is waited for.
  uint own = first + linear_index(0u);
  int room = int(total - own);
  Source from = advance(caller_source(request, keys_in, values_in), own);
  if (GUARDS_LOADS) {
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
      Key key = Key(0u);
      Value value = position_of(from, r * LANES);
      if (int(r * LANES) < room) key = load_key(from, r * LANES);
      if (int(r * LANES) < room && !from.makes_values) value = load_value(from, r * LANES);
      row[r] = make_pair(key, value);
    }
  } else {
    FOR_EACH_ROW(r) row[r] = INFINITY;
    if (room > 0) FOR_EACH_ROW(r) {
      uint offset = mix(0u, r * LANES, int(r * LANES) < room);
      Value value = position_of(from, r * LANES);
      if (!from.makes_values) value = load_value(from, offset);
      row[r] = make_pair(load_key(from, offset), value);
    }
  }
  KeyOrder order = key_order(request);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    Element encoded = encode(order, row[r]);
    row[r] = PICK(int(r * LANES) < room, encoded, INFINITY);
  }

  sort_block(min(total - first, BLOCK_KEYS));
  store_block(stored_sink(keys, values), first, total, request, total <= BLOCK_KEYS);
}
