// A workgroup blends its tile's splats, nearest first. scene.c does the same sums.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(local_size_x = TILE_PIXELS, local_size_y = TILE_PIXELS) in;

void main() {
  uint tile = gl_WorkGroupID.y * uint(SCREEN_TILES.x) + gl_WorkGroupID.x;
  uint start = runs.at[4u * tile], end = start + runs.at[4u * tile + 1u];
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  uvec3 sums = uvec3(0u);
  uint light = 1u << 16;  // What still comes through.
  for (uint i = start; i < end; ++i) {
    Shape shape = sorted_shapes.at[i];
    ivec2 away = pixel - ivec2(shape.x, shape.y);
    int whole = shape.radius * shape.radius, inside = whole - away.x * away.x - away.y * away.y;
    if (inside <= 0) continue;
    uint taken = light * uint(128 * inside / whole) >> 8;
    sums += taken * (uvec3(sorted_colors.at[i]) >> uvec3(0u, 8u, 16u) & 0xFFu);
    light -= taken;
  }
  sums >>= 16;
  image.at[pixel.y * SCREEN_TILES.x * TILE_PIXELS + pixel.x] = sums.r | sums.g << 8 | sums.b << 16;
}
