// Merge path. In: a sorted run at each multiple of `span` in every row of scratch, cut to its k best.
// Out: the same for twice the span; or, where that covers the row, the results.
#include "block/merge.glsl"
#include "top_k/output.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  RESULTS_MEMBERS
  Address run_keys;
  Address run_indices;
  Address merged_keys;
  Address merged_indices;
  uint row_length;
  uint span;
  uint pair_invocations;
};

Element run_element(uint place) { return load_pair(stored_source(run_keys, run_indices), place); }

void main() {
  uint place = workgroup_index() * INVOCATIONS + invocation();
  uint pair = place / pair_invocations, rank = place % pair_invocations * ROWS;
  uint row_pairs = CEIL_DIV(row_length, 2u * span);
  uint row_index = pair / row_pairs, first = pair % row_pairs * 2u * span;
  uint left_count = min(span, row_length - first), right_count = min(span, row_length - first - left_count);
  uint end = min(k, left_count + right_count);
  if (row_index >= row_count || rank >= end) return;

  uint left = row_index * row_length + first;
  merge_at(rank, left, min(k, left_count), left + span, min(k, right_count));
  if (row_pairs == 1u) {
    write_results(PUSHED_RESULTS, row_index, rank, end, row);
  } else {
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
      if (rank + r < end) store_pair(stored_sink(merged_keys, merged_indices), left + rank + r, row[r]);
    }
  }
}
