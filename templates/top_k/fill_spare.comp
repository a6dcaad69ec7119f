// Out: spare slots, in the `row_quads` quads of each row's results from `first_quad` on. These lie
// wholly past the row length, where no other kernel writes.
#include "top_k/output.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  RESULTS_MEMBERS
  uint first_quad;
  uint row_quads;
};

void main() {
  uint place = workgroup_index() * INVOCATIONS + gl_LocalInvocationIndex;
  uint row_index = place / row_quads, rank = 4u * (first_quad + place % row_quads);
  if (row_index < row_count) write_results(PUSHED_RESULTS, row_index, 0u, rank, k, Element[4](INFINITY, INFINITY, INFINITY, INFINITY));
}
