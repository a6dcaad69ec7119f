// In: rows that fit 2^lanes_log2 lanes of a slab. Out: the k best of each, best first or by index.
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
  uint unsorted;
};

// Sorts the k best of each `lanes` lanes into the first of those, and returns how many they take.
uint sort_best(uint lanes) {
  SORT_ROWS(row)
  uint run_lanes = 1u;
  [[dont_unroll]] for (uint apart = 1u; apart < lanes; apart *= 2u) {
    exchange_lanes(apart | (run_lanes - 1u), apart, true);
    halve_lanes(run_lanes);
    MERGE_ROWS(row)
    if (run_lanes * ROWS < k) run_lanes *= 2u;
  }
  return run_lanes;
}

void main() {
  uint place = workgroup_index() * INVOCATIONS + invocation();
  uint row_index = place >> lanes_log2, part = place - (row_index << lanes_log2);
  Input from = PUSHED_INPUT(min(row_index, row_count - 1u));
  uint live = row_index < row_count ? from.live.count : 0u;

  uint quad[QUADS];
  Quad keys[QUADS];
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) {
    quad[q] = (q << lanes_log2) + part;
    keys[q] = NO_KEYS;
  }
  if (live > 0u) keys = read_row(from, quad, QUADS);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) row[r] = candidate(keys[r / 4u], quad[r / 4u], r % 4u, live);

  // A loop, so that the kernel holds the network once.
  uint lanes = 1u << lanes_log2;
  [[dont_unroll]] for (uint turn = 0u;; ++turn) {
    lanes = sort_best(lanes);
    if (turn == unsorted) break;
    FOR_EACH_ROW(r) row[r] = PICK(part * ROWS + r < k, index_first(row[r]), INFINITY);
  }
  if (unsorted != 0u) FOR_EACH_ROW(r) row[r] = key_first(row[r]);

  if (row_index < row_count) {
    write_results(PUSHED_RESULTS(from.live), part * ROWS, min(k, row_length), row);
  }
}
