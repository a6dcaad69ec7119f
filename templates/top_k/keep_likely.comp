// In: rows. Out: the keys of each that are within a sample's bound, by rising index, and their number
// (sample.glsl). One workgroup takes one row.
#include "top_k/sample.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  Address kept_counts;
  KEPT_MEMBERS
};

void main() {
  uint row_index = workgroup_index();
  if (row_index >= row_count) return;
  Input from = PUSHED_INPUT(row_index);
  clear_histogram();
  barrier();
  Key bound = sample_bound(from, k);

  Chunk whole = chunk_of_row(from, 0u, from.live.count);
  uint within_bound = 0u;
  for (uint first = 0u; within_bound <= kept_room && first < whole.count; first += TILE_KEYS) {
    within_bound = keep_within(PUSHED_KEPT, from, bound, read_tile(from, whole, first), within_bound);
  }
  if (invocation() == 0u) store(kept_counts, row_index, within_bound);
}
