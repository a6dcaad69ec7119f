// In: the caller's elements, in any order. Out: each block sorted, and encoded unless it is the only
// one. In place is safe, since a workgroup has loaded its whole block before it stores.
#include "sort/bitonic/store_block.glsl"
#include "block/network.glsl"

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
  Address own_keys = advance_keys(keys_in, own), own_values = advance_values(values_in, own);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    Key key = Key(0u);
    Value value = Value(own + r * LANES);
    if (int(r * LANES) < room) key = load_key(own_keys, r * LANES);
    if (int(r * LANES) < room && !is_argsort(request)) value = load_value(own_values, r * LANES);
    row[r] = make_pair(key, value);
  }
  KeyOrder order = key_order(request);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    Element encoded = encode(order, row[r]);
    row[r] = PICK(int(r * LANES) < room, encoded, INFINITY);
  }

  sort_block(min(total - first, BLOCK_KEYS));
  store_block(keys, values, first, total, request, total <= BLOCK_KEYS);
}
