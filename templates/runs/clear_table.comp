// Out: a table of zeros.
#include "lib/kernel.glsl"
#include "lib/memory.glsl"

layout(push_constant) uniform Push {
  Address table;
  uint table_words;
};

void main() {
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    uint index = (workgroup_index() * ROWS + r) * INVOCATIONS + gl_LocalInvocationIndex;
    if (index < table_words) store(table, index, 0u);
  }
}
