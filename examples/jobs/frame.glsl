// What both shaders are given; main.c has the same struct.
#include "hotsort/jobs.glsl"

layout(local_size_x = 128) in;

struct Point {
  float x, y, z;
  uint id;
};

layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Points { Point at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Floats { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };

layout(push_constant) uniform Frame {
  uvec2 queue;
  Points points;  // In the unit cube.
  Floats depths;  // These two hold the points cell by cell,
  Words ids;
  Words listed;   // and this counts how many they hold.
  Words ranks;    // For each point, how many of its cell are nearer.
  uint point_count;
};

const uint RANK_KIND = 0u;
