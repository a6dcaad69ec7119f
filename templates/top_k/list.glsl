// A workgroup's list of candidates, which lies in shared memory. Every invocation must reach each call.
//
//   SHARED_SLOTS  the list's capacity: a multiple of ROWS, and at most ROWS for each invocation
#include "block/merge.glsl"
#include "top_k/candidate.glsl"

const uint CAPACITY = SHARED_SLOTS;

uint listed = 0u;  // The same in all invocations.

// An invocation's share of the list, while that is being rebuilt.
const uint SHARE = CEIL_DIV(CAPACITY, INVOCATIONS);
Element share[SHARE];
#define FOR_EACH_SHARED(i) \
  [[unroll]] for (uint i = 0u; i < SHARE; ++i) BRANCH if (i * INVOCATIONS + invocation() < listed)

void load_share() {
  [[unroll]] for (uint i = 0u; i < SHARE; ++i) share[i] = INFINITY;
  FOR_EACH_SHARED(i) share[i] = shared_load(i * INVOCATIONS + invocation());
}

// `row` gets places invocation() * ROWS and on, with INFINITY past the end.
void load_rows() {
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    row[r] = INFINITY;
    if (invocation() * ROWS + r < listed) row[r] = shared_load(invocation() * ROWS + r);
  }
}

Element run_element(uint place) { return shared_load(place); }

// Leaves `row` as load_rows() would from the sorted list.
void merge_sort_list() {
  uint own = invocation() * ROWS;
  load_rows();
  if (own < listed) {
    SORT_ROWS(row)
  }
  for (uint sorted = 1u; sorted * ROWS < listed; sorted *= 2u) {
    if (own < listed) {
      [[unroll]] for (uint r = 0u; r < ROWS; ++r) shared_store(own + r, row[r]);
    }
    barrier();
    uint left = (invocation() & ~(2u * sorted - 1u)) * ROWS, right = left + sorted * ROWS;
    if (own < listed && right < listed) {
      merge_at(own - left, left, sorted * ROWS, right, min(sorted * ROWS, listed - right));
    }
    barrier();
  }
}
