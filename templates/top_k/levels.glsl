// The levels of a long row. Level 0 is its mapped keys; key i of each further level is the best of
// group i of the level below, which is 2^group_log2 neighbours. A level is kept in scratch, with
// each row padded to whole quads. Include this after a push block with INPUT_MEMBERS and group_log2.
#include "top_k/input.glsl"

uint level_count(uint count, uint level) {
  return count == 0u ? 0u : shift_right(count - 1u, level * group_log2) + 1u;
}

uint level_stride_bytes(uint level) { return CEIL_DIV(level_count(row_length, level), 4u) * (KEY_BITS / 2u); }

// As read_row(), for any level. `level_keys` is unused for level 0.
Quad[QUADS] read_level(uint row_index, uint level, Address level_keys, uint count, uint quad[QUADS], uint wanted) {
  Quad keys[QUADS];
  if (level == 0u) {
    keys = read_row(row_index, count, quad, wanted);
  } else {
    Address own = row_address(level_keys, row_index, level_stride_bytes(level));
    [[unroll]] for (uint q = 0u; q < QUADS; ++q) keys[q] = NO_KEYS;
    FOR_EACH_QUAD(q, wanted) keys[q] = load_aligned_quad(own, min(quad[q], (count - 1u) / 4u));
  }
  return keys;
}
