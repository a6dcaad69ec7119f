// For each splat: whether it is visible, and how many tiles it touches.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(local_size_x = 64) in;

void main() {
  uint id = gl_GlobalInvocationID.x;
  if (id >= splat_count) return;
  Shape shape = shapes.at[id];
  ivec4 tiles = tiles_of(shape);
  int count = (tiles.z - tiles.x) * (tiles.w - tiles.y);
  tile_counts.at[id] = uint(count);
  keep.at[id] = uint(count > 0 && shape.depth >= 0 && shape.depth < 1 << DEPTH_BITS);
}
