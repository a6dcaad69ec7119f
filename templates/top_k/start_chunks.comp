// In: long rows. Out: the summary of each, cleared; and if `samples`, with a sample's bound (sample.glsl).
// One workgroup takes one row.
#include "top_k/sample.glsl"
#include "top_k/summary.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  Address summaries;
  uint samples;
};

void main() {
  uint row_index = workgroup_index();
  if (row_index >= row_count) return;
  Address summary = summary_of(summaries, row_index);
  for (uint pair = SUMMARY_WITHIN_BOUND / 2u + invocation(); pair < SUMMARY_WORDS / 2u; pair += INVOCATIONS) {
    store(summary, pair, uvec2(0u));
  }
  if (samples == 0u) return;

  clear_histogram();
  barrier();
  Key bound = sample_bound(PUSHED_INPUT(row_index), k);
  if (invocation() == 0u) store_bound(summary, bound);
}
