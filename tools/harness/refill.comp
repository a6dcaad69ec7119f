// Copies an array, 16 bytes an invocation at a time.
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 128) in;

layout(buffer_reference, std430, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };

layout(push_constant) uniform Push {
  Quads from;
  Quads to;
  uint count;
};

void main() {
  for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * 128u) {
    to.at[i] = from.at[i];
  }
}
