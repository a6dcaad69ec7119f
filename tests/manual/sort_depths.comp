// The manual quotes this.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "sort.glsl"
layout(local_size_x = HOTSORT_INVOCATIONS) in;
layout(binding = 0) buffer Depths { uint count; float depths[]; };
layout(binding = 1) buffer Order { uint order[]; };

void main() {
  [[unroll]] for (uint r = 0; r < HOTSORT_ROWS; ++r) {
    uint i = hotsort_block_index(r);
    if (i < count) hotsort_keys[r] = floatBitsToUint(depths[i]);
    hotsort_values[r] = i;
  }
  hotsort_sort_workgroup(count, false);
  [[unroll]] for (uint r = 0; r < HOTSORT_ROWS; ++r) {
    if (hotsort_block_rank(r) < count) order[hotsort_block_rank(r)] = hotsort_values[r];
  }
}
