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
  uint row_index = place / row_quads, quad = first_quad + place % row_quads;
  Sink to = Sink(keys_out, indices_out, writes_keys != 0u, writes_indices != 0u);
  if (row_index < row_count) store_quad(to, row_index, quad, k, NO_KEYS, uvec4(NO_INDEX));
}
