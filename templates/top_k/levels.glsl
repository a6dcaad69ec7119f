// The levels of a long row. Level 0 is its mapped keys; key i of each further level is the best of
// group i of the level below, which is 2^group_log2 neighbours. A level is kept in scratch, with
// each row padded to whole quads.
#include "top_k/input.glsl"

struct Level {
  uint number;
  uint group_log2;
  uint row_length;  // That there is room for.
  Address keys;  // Unused for level 0.
};

uint level_count(const Level level, uint count) {
  return count == 0u ? 0u : shift_right(count - 1u, level.number * level.group_log2) + 1u;
}

// Where a row begins in the level. The level below it begins after its last row.
Address level_row(const Level level, uint row_index) {
  return advance(level.keys, row_index * CEIL_DIV(level_count(level, level.row_length), 4u) * (4u * KEY_WORDS));
}

// As read_row(), for any level.
Quad[QUADS] read_level(const Input from, const Level level, uint count, uint quad[QUADS], uint wanted) {
  Quad keys[QUADS];
  if (level.number == 0u) {
    keys = read_row(from, quad, wanted);
  } else {
    Address own = level_row(level, from.live.row_index);
    [[unroll]] for (uint q = 0u; q < QUADS; ++q) keys[q] = NO_KEYS;
    FOR_EACH_QUAD(q, wanted) keys[q] = load_aligned_quad(own, min(quad[q], (count - 1u) / 4u));
  }
  return keys;
}
