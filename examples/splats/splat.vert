// The sorted indices are the index buffer, so the points arrive farthest first.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
layout(location = 2) in float diameter;
layout(location = 0) flat out vec4 splat_colour;

void main() {
  vec3 seen = project(position);
  gl_Position = vec4(seen.xy, 0.5 * seen.z, seen.z);
  gl_PointSize = max(diameter * focal_pixels / seen.z, 2.0);
  splat_colour = colour;
}
