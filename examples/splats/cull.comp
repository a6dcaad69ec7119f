// Appends the depth and the index of each point in view. Their order is whatever the atomics make it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(local_size_x = 128) in;

const float NEAREST_DEPTH = 0.05;

// Permutes the numbers up to `mask`, since each step can be undone. It acts out a GPU that runs its
// invocations in another order.
uint shuffle(uint number, uint mask) {
  for (uint turn = 0u; turn < 4u; ++turn) {
    number = (number * 0x9E3779B1u + (shuffle_seed >> 8u * turn)) & mask;
    number ^= number >> (bitCount(mask) / 2 + 1);
  }
  return number;
}

void main() {
  uint mask = (2u << findMSB(point_count)) - 1u;
  uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
  for (uint turn = gl_GlobalInvocationID.x; turn <= mask; turn += stride) {
    uint index = shuffle_seed == 0u ? turn : shuffle(turn, mask);
    if (index >= point_count) continue;
    vec3 seen = project(vec3(points.at[index].x, points.at[index].y, points.at[index].z));
    if (seen.z < NEAREST_DEPTH || max(abs(seen.x), abs(seen.y)) > seen.z) continue;

    uint slot = atomicAdd(count.visible, 1u);
    depths.at[slot] = seen.z;
    indices.at[slot] = index;
  }
}
