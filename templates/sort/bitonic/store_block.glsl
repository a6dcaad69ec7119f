#include "block/slab.glsl"
#include "sort/bitonic/encoding.glsl"

// Stores the block that begins at `first`, as far as `total`. The sort's last step decodes it.
void store_block(const Sink to, uint first, uint total, uint request, bool is_last) {
  if (is_last) {
    KeyOrder order = key_order(request);
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) row[r] = decode(order, row[r]);
  }
  uint own = first + linear_index(0u);
  int room = int(total - own);
  Sink to_own = advance(to, own);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    if (int(r * LANES) < room) store_pair(to_own, r * LANES, row[r]);
  }
}
