#include "sort/bitonic/encoding.glsl"
#include "block/slab.glsl"

// Stores the block that begins at `first`, as far as `total`. The sort's last step decodes it.
void store_block(Address keys, Address values, uint first, uint total, uint request, bool is_last) {
  if (is_last) {
    KeyOrder order = key_order(request);
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) row[r] = decode(order, row[r]);
  }
  uint own = first + linear_index(0u);
  int room = int(total - own);
  Address own_keys = advance_keys(keys, own), own_values = advance_values(values, own);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    if (int(r * LANES) < room) store_pair(own_keys, own_values, r * LANES, row[r]);
  }
}
