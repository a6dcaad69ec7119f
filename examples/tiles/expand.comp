// For each visible splat: a key and its id for each tile that it touches, from its offset on.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(local_size_x = 64) in;

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= visible_count.at[0]) return;
  uint id = visible_ids.at[index], place = offsets.at[index];
  Shape shape = shapes.at[id];
  ivec4 tiles = tiles_of(shape);
  for (int y = tiles.y; y < tiles.w; ++y) {
    // The scan's total may pass the capacity. HotSort clamps it, so only this must take care.
    for (int x = tiles.x; x < tiles.z && place < pair_capacity; ++x, ++place) {
      keys.at[place] = uint((y * SCREEN_TILES.x + x) << DEPTH_BITS | shape.depth);
      ids.at[place] = id;
    }
  }
}
