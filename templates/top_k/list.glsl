// A workgroup's list of candidates, which lies in the tile. Every invocation must reach each call.
//
//   TILE_SLOTS  the list's capacity: a multiple of ROWS, and at most ROWS for each invocation
#include "lib/slab.glsl"

const uint CAPACITY = TILE_SLOTS;

uint listed = 0u;  // The same in all invocations.

#define run_element tile_load
#include "top_k/merge.glsl"

// A merge sort. Afterwards `row` holds ranks invocation() * ROWS and on, with INFINITY past the end.
void sort_list() {
  uint own = invocation() * ROWS;
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    row[r] = INFINITY;
    if (own + r < listed) row[r] = tile_load(own + r);
  }
  if (own < listed) {
    SORT_ROWS(row)
  }
  for (uint sorted = 1u; sorted * ROWS < listed; sorted *= 2u) {
    if (own < listed) {
      [[unroll]] for (uint r = 0u; r < ROWS; ++r) tile_store(own + r, row[r]);
    }
    barrier();
    uint left = (invocation() & ~(2u * sorted - 1u)) * ROWS, right = left + sorted * ROWS;
    if (own < listed && right < listed) {
      merge_at(own - left, left, sorted * ROWS, right, min(sorted * ROWS, listed - right));
    }
    barrier();
  }
}
