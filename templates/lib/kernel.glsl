// What every kernel includes first. The generator defines, for all of them:
//
//   INVOCATIONS         of a workgroup, a multiple of LANES
//   LANES               of a subgroup, a power of two up to 64
//   EMULATED_SUBGROUPS  1 if subgroups are acted out through shared memory
//   INT64               1 if the kernel may use 64-bit integers
//   KEY_BITS            32 or 64
//   VALUE_WORDS         0, 1 or 2
//
// A loop that indexes a local array must be [[unroll]], with constant bounds, and may hold only
// loops of that kind. Keep the iterations of all other loops in one invocation well under 65,535:
// lavapipe leaves them there, silently.
#extension GL_EXT_control_flow_attributes : require
#if INT64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

layout(local_size_x = INVOCATIONS) in;

#define CEIL_DIV(a, b) (((a) + (b) - 1u) / (b))

// A large grid is folded onto two axes and rounded up, so this may pass the count that was planned.
uint workgroup_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
uint workgroup_count() { return gl_NumWorkGroups.y * gl_NumWorkGroups.x; }

// Shifts by any count. GLSL's own are undefined from 32 on.
uint shift_left(uint word, uint bits) { return mix(0u, word << (bits & 31u), bits < 32u); }
uint shift_right(uint word, uint bits) { return mix(0u, word >> (bits & 31u), bits < 32u); }
