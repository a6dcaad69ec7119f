// Each invocation takes one edge of a path, and appends a key for each tile that it steps through.
// A key holds the path in bits 56-63, the tile's y in 44-55, its x in 32-43, and a block id in 0-26.
#version 450
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in;  // A workgroup is a path: a star with that many edges.

layout(buffer_reference, std430, buffer_reference_align = 8) buffer Keys { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Count { uint keys; };

layout(push_constant) uniform Push {
  Keys keys;
  Count count;
  uint capacity;
};

// In tiles.
vec2 corner(uint path, uint index) {
  float angle = radians(360.0) * float(index) / float(gl_WorkGroupSize.x);
  float radius = float(4u + path % 37u) * (index % 2u == 0u ? 1.0 : 0.4);
  return vec2(50u + path % 16u * 9u, 50u + path / 16u * 7u) + radius * vec2(cos(angle), sin(angle));
}

void main() {
  uint path = gl_WorkGroupID.x, edge = gl_LocalInvocationIndex;
  vec2 from = corner(path, edge), to = corner(path, edge + 1u);
  uint steps = uint(max(abs(to.x - from.x), abs(to.y - from.y))) + 1u;
  // The count may pass the capacity. HotSort clamps it.
  uint first = atomicAdd(count.keys, steps);
  for (uint i = 0u; i < steps && first + i < capacity; ++i) {
    uvec2 tile = uvec2(mix(from, to, float(i) / float(steps)));
    uint block = gl_GlobalInvocationID.x * 64u + i;
    keys.at[first + i] = uvec2(block, path << 24 | tile.y << 12 | tile.x);
  }
}
