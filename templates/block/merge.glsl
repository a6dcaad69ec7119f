// Merge path: merges two sorted runs, with each invocation making ROWS neighbouring ranks of the result
// by itself.
#include "block/slab.glsl"

// The kernel defines this, for runs in shared or in device memory.
Element run_element(uint place);

// Fills `row` with ranks `rank` and on, which may not begin past the end of the two runs.
void merge_at(uint rank, uint left, uint left_count, uint right, uint right_count) {
  // Find how many of the earlier ranks come from the left.
  uint low = rank - min(rank, right_count), high = min(rank, left_count);
  while (low < high) {
    uint middle = (low + high) / 2u;
    Element a = run_element(left + middle), b = run_element(right + rank - 1u - middle);
    bool enough = ELEMENT_LESS(b, a);
    high = mix(high, middle, enough);
    low = mix(middle + 1u, low, enough);
  }
  // What follows in one run, against the same backwards in the other: the smaller half is bitonic.
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    uint from_left = low + r, from_right = rank - low + (ROWS - 1u - r);
    Element a = INFINITY, b = INFINITY;
    if (from_left < left_count) a = run_element(left + from_left);
    if (from_right < right_count) b = run_element(right + from_right);
    row[r] = KEEP(true, a, b);
  }
  MERGE_ROWS(row)
}
