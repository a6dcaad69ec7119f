// What both passes know of a frame. It matches FrameConstants in renderer.cpp.
#extension GL_EXT_buffer_reference : require

struct Point {
  float x, y, z;
  float red, green, blue, opacity;
  float diameter;
};

layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Points { Point at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) writeonly buffer Depths { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) writeonly buffer Indices { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Count { uint visible; };

layout(push_constant) uniform Frame {
  mat3x4 camera;
  float focal_pixels;
  uint point_count;
  uint shuffle_seed;
  Points points;
  Depths depths;
  Indices indices;
  Count count;
};

// x and y in clip space, and the depth.
vec3 project(vec3 position) { return vec4(position, 1.0) * camera; }
