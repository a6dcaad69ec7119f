// In: `row_winners` candidates of each row in scratch, in their final order and with their final indices.
// Out: the quads of results that begin among them.
#include "top_k/output.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  RESULTS_MEMBERS
  Address winner_keys;
  Address winner_indices;
  uint row_winners;
};

void main() {
  uint place = workgroup_index() * INVOCATIONS + gl_LocalInvocationIndex, row_quads = CEIL_DIV(row_winners, 4u);
  uint row_index = place / row_quads, rank = 4u * (place % row_quads);
  if (row_index >= row_count) return;
  Source from = advance(stored_source(winner_keys, winner_indices), row_index * row_winners);
  Element winners[4];
  [[unroll]] for (uint j = 0u; j < 4u; ++j) winners[j] = load_pair(from, min(rank + j, row_winners - 1u));
  [[unroll]] for (uint j = 1u; j < 4u; ++j) winners[j] = PICK(rank + j < row_winners, winners[j], INFINITY);
  LiveRow whole = LiveRow(PUSHED_ROWS, row_index, 0u, row_length);
  write_results(PUSHED_RESULTS(whole), rank, row_winners, winners);
}
