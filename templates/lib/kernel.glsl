// What every kernel includes first. The generator defines, for all of them:
//
//   INVOCATIONS         of a workgroup, a multiple of LANES
//   LANES               of a subgroup, a power of two up to 64
//   EMULATED_SUBGROUPS  1 if subgroups are acted out through shared memory
//   INT64               1 if the kernel may use 64-bit integers
//   KEY_BITS            32 or 64
//   VALUE_WORDS         0, 1 or 2
//   STORED_BITS         of a key in the caller's memory. One of 16 is held in the top of a word.
//
// And for some:
//
//   ROWS                elements in each invocation
//   ROW_STEP            if defined, a kernel may use fewer rows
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
// Up to 1,024. Unlike findMSB, this is a constant expression.
#define CEIL_LOG2(n)                                                                    \
  (uint(n > 1u) + uint(n > 2u) + uint(n > 4u) + uint(n > 8u) + uint(n > 16u) + uint(n > 32u) + \
   uint(n > 64u) + uint(n > 128u) + uint(n > 256u) + uint(n > 512u))

#ifdef ROW_STEP
// The work follows the rows in use: one, and then ROW_STEP at a time, which share a test so that their
// waits can overlap. With an even step their number is odd, which suits the banks of shared memory.
uint most_rows, used_rows;

// `most` is a constant, up to ROWS.
void use_rows(uint elements, const uint most) {
  most_rows = most;
  used_rows = min((CEIL_DIV(elements, INVOCATIONS) + ROW_STEP - 2u) / ROW_STEP * ROW_STEP + 1u, most);
}

#define FOR_EACH_ROW(r)                                                                            \
  [[unroll]] for (uint r##_group = 0u; r##_group <= CEIL_DIV(ROWS - 1u, ROW_STEP); ++r##_group)    \
    if (r##_group == 0u || r##_group * ROW_STEP + 1u < used_rows + ROW_STEP)                       \
      [[unroll]] for (uint r##_k = 0u, r = (r##_group - 1u) * ROW_STEP + 1u; r##_k < ROW_STEP; ++r##_k, ++r) \
        if (r < most_rows)
#else
#define used_rows ROWS
#define FOR_EACH_ROW(r) [[unroll]] for (uint r = 0u; r < ROWS; ++r)
#endif

// Within a loop, an unused row would keep its value, and so a register, from one turn to the next.
#define CLEAR_ROWS(array, Type) [[unroll]] for (uint row_ = 0u; row_ < ROWS; ++row_) array[row_] = Type(0u)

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
