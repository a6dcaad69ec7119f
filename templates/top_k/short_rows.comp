// In: rows that fit 2^lanes_log2 lanes of a slab. Out: the k best of each, in order.
//
// It is a bitonic sort, cut short: once a run has room for k, merging two runs keeps only the
// better half, which takes one exchange however far apart they are.
#include "block/slab.glsl"
#include "top_k/input.glsl"
#include "top_k/output.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  RESULTS_MEMBERS
  uint lanes_log2;
};

void main() {
  uint place = workgroup_index() * INVOCATIONS + invocation();
  uint row_index = place >> lanes_log2, part = place - (row_index << lanes_log2);
  uint live = 0u;
  if (row_index < row_count) live = live_length(PUSHED_ROWS, row_index);

  uint quad[QUADS];
  Quad keys[QUADS];
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) {
    quad[q] = (q << lanes_log2) + part;
    keys[q] = NO_KEYS;
  }
  if (live > 0u) keys = read_row(PUSHED_INPUT, row_index, live, quad, QUADS);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) row[r] = candidate(keys[r / 4u], quad[r / 4u], r % 4u, live);

  SORT_ROWS(row)
  uint run_lanes = 1u;
  [[dont_unroll]] for (uint apart = 1u; apart < 1u << lanes_log2; apart *= 2u) {
    exchange_lanes(apart | (run_lanes - 1u), apart, true);
    halve_lanes(run_lanes);
    MERGE_ROWS(row)
    if (run_lanes * ROWS < k) run_lanes *= 2u;
  }

  if (row_index < row_count) write_results(PUSHED_RESULTS, row_index, part * ROWS, min(k, row_length), row);
}
