#include "bitonic/encoding.glsl"
#include "lib/slab.glsl"

// Stores the first `live` elements of the block at `first`. The sort's last step decodes them.
void store_block(Address keys, Address values, uint first, uint live, uint request, bool is_last) {
  if (is_last) {
    KeyOrder order = key_order(request);
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) row[r] = decode(order, row[r]);
  }
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    if (linear_index(r) < live) store_pair(keys, values, first + linear_index(r), row[r]);
  }
}
