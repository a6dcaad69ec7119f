// In: the caller's elements, in any order. Out: each block sorted, and encoded unless it is the only
// one. In place is safe, since a workgroup has loaded its whole block before it stores.
#include "bitonic/store_block.glsl"
#include "lib/block.glsl"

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
  uint live = min(total - first, BLOCK_KEYS);

  // All loads go out before any is waited for.
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    uint index = first + linear_index(r);
    row[r] = INFINITY;
    if (linear_index(r) < live) {
      row[r] = make_pair(load_key(keys_in, index), input_value(request, values_in, index));
    }
  }
  KeyOrder order = key_order(request);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    Element encoded = encode(order, row[r]);
    row[r] = PICK(linear_index(r) < live, encoded, INFINITY);
  }

  sort_block(live);
  store_block(keys, values, first, live, request, total <= BLOCK_KEYS);
}
