// Fills the end of the output with all-ones keys.
#include "lib/key.glsl"
#include "lib/memory.glsl"

layout(push_constant) uniform Push {
  Address padding;
  uint padding_keys;
};

void main() {
  uint index = workgroup_index() * INVOCATIONS + gl_LocalInvocationIndex;
  if (index < padding_keys) store(padding, index, ~Key(0u));
}
