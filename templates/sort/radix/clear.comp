// Zeroes the summary, which the histogram kernel then adds to.
#include "sort/radix/summary.glsl"

layout(push_constant) uniform Push {
  RADIX_MEMBERS
  uint words;
  Address summary;
};

void main() {
  uint index = workgroup_index() * INVOCATIONS + gl_LocalInvocationIndex;
  if (own_count() != 0u && index < words) store(summary, index, 0u);
}
