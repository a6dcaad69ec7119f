// What every kernel includes first. The generator defines, for all of them:
//
//   INVOCATIONS         of a workgroup, a multiple of LANES
//   LANES               of a subgroup, a power of two up to 64
//   EMULATED_SUBGROUPS  1 if subgroups are acted out through shared memory
//   INT64               1 if the kernel may use 64-bit integers
//   KEY_BITS            32 or 64
//   VALUE_WORDS         0, 1 or 2
//   WORDS_ONLY          1 if memory is reached a word at a time, as in WGSL
//   STORED_BITS         of a key in the caller's memory. One of 16 is held in the top of a word.
//
// lib/layout.glsl and lib/options.glsl list three more.
//
// A loop that indexes a local array must be [[unroll]], with constant bounds, and may hold only
// loops of that kind. The planner keeps the iterations of all other loops in one invocation within the
// config's device.loop_iterations.
#extension GL_EXT_control_flow_attributes : require
#if INT64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

layout(local_size_x = INVOCATIONS) in;

#define CEIL_DIV(a, b) (((a) + (b) - 1u) / (b))
#define FOR_EACH_ROW(r) [[unroll]] for (uint r = 0u; r < ROWS; ++r)
// Up to 1,024. Unlike findMSB, this is a constant expression.
#define CEIL_LOG2(n)                                                                    \
  (uint(n > 1u) + uint(n > 2u) + uint(n > 4u) + uint(n > 8u) + uint(n > 16u) + uint(n > 32u) + \
   uint(n > 64u) + uint(n > 128u) + uint(n > 256u) + uint(n > 512u))

// A large grid is folded into rows of GRID_WIDTH and rounded up, so this may pass the count that was
// planned. Kernels take that as a push constant: reading gl_NumWorkGroups adds 0.35 us on an H100.
uint workgroup_index() { return gl_WorkGroupID.y * GRID_WIDTH + gl_WorkGroupID.x; }

// The grid of an indirect dispatch, folded as the plan folds its own.
uvec3 grid_for(uint workgroups) {
  if (workgroups <= MAX_GRID_AXIS) return uvec3(workgroups, 1u, 1u);
  return uvec3(GRID_WIDTH, CEIL_DIV(workgroups, GRID_WIDTH), 1u);
}

// Shifts by any count. GLSL's own are undefined from 32 on.
uint shift_left(uint word, uint bits) { return mix(0u, word << (bits & 31u), bits < 32u); }
uint shift_right(uint word, uint bits) { return mix(0u, word >> (bits & 31u), bits < 32u); }
