// Zeroes the summary, which the histogram kernel then adds to.
#include "lib/kernel.glsl"
#include "lib/memory.glsl"

layout(push_constant) uniform Push {
  Address summary;
  uint words;
};

void main() {
  uint index = workgroup_index() * INVOCATIONS + gl_LocalInvocationIndex;
  if (index < words) store(summary, index, 0u);
}
