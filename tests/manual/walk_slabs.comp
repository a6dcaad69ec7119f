// The manual quotes this.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "sort.glsl"
layout(local_size_x = HOTSORT_INVOCATIONS) in;
layout(binding = 0) buffer Sorted { uint sorted[]; };
layout(push_constant) uniform Push { uint slab, last_key_of_slab_before; };

void main() {
  for (uint r = 0; r < HOTSORT_ROWS; ++r) hotsort_keys[r] = sorted[slab * HOTSORT_SLAB_KEYS + hotsort_slab_index(r)];
  for (uint r = 0; r < HOTSORT_ROWS; ++r) {
    bool begins_run = hotsort_keys[r] != hotsort_key_before(r, last_key_of_slab_before);
    // Its rank is slab * HOTSORT_SLAB_KEYS + hotsort_slab_rank(r).
  }
}
