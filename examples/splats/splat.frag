// A disc that fades towards its rim.
#version 450

layout(location = 0) flat in vec4 splat_colour;
layout(location = 0) out vec4 colour;

void main() {
  vec2 offset = 2.0 * gl_PointCoord - 1.0;
  float fade = max(1.0 - dot(offset, offset), 0.0);
  colour = vec4(splat_colour.rgb, splat_colour.a * fade * fade);
}
