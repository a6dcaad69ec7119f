// A workgroup's list of candidates, which lies in the tile. Every invocation must reach each call.
//
//   TILE_SLOTS  the list's capacity: a multiple of ROWS, and at most ROWS for each invocation
#include "block/slab.glsl"
#include "top_k/candidate.glsl"

const uint CAPACITY = TILE_SLOTS;

uint listed = 0u;  // The same in all invocations.

// An invocation's share of the list, while that is being rebuilt.
const uint SHARE = CEIL_DIV(CAPACITY, INVOCATIONS);
Element share[SHARE];
#define FOR_EACH_SHARED(i) \
  [[unroll]] for (uint i = 0u; i < SHARE; ++i) BRANCH if (i * INVOCATIONS + invocation() < listed)

void load_share() {
  [[unroll]] for (uint i = 0u; i < SHARE; ++i) share[i] = INFINITY;
  FOR_EACH_SHARED(i) share[i] = tile_load(i * INVOCATIONS + invocation());
}

// `row` gets places invocation() * ROWS and on, with INFINITY past the end.
void load_rows() {
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    row[r] = INFINITY;
    if (invocation() * ROWS + r < listed) row[r] = tile_load(invocation() * ROWS + r);
  }
}

#define run_element tile_load
#include "block/merge.glsl"

// Leaves `row` as load_rows() would from the sorted list.
void merge_sort_list() {
  uint own = invocation() * ROWS;
  load_rows();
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
