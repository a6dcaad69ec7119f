// What the shaders share. scene.h has the same constants and Shape, and main.c the same push block.
#extension GL_EXT_buffer_reference : require

const int TILE_PIXELS = 8;
const ivec2 SCREEN_TILES = ivec2(32, 24);
const int DEPTH_BITS = 16;  // A key is a tile's number above a depth.

struct Shape {
  int x, y, radius, depth;
};

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Shapes { Shape at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };

layout(push_constant) uniform Push {
  Shapes shapes;  // For each splat.
  Words keep;
  Words tile_counts;
  Words visible_count;
  Words visible_ids;  // For each visible splat.
  Words offsets;
  Words keys;  // For each pair of a tile and a splat.
  Words ids;
  Shapes sorted_shapes;
  Words sorted_colors;
  Words runs;  // Four words for each tile.
  Words image;
  uint splat_count;
  uint pair_capacity;
};

// The tiles that its square touches: from xy, up to zw.
ivec4 tiles_of(Shape shape) {
  ivec2 centre = ivec2(shape.x, shape.y), screen = SCREEN_TILES * TILE_PIXELS;
  return ivec4(clamp(centre - shape.radius, ivec2(0), screen),
               clamp(centre + shape.radius, ivec2(0), screen) + TILE_PIXELS - 1) / TILE_PIXELS;
}
