// In: level `level_number` of every row (levels.glsl). Out: the level above it, the best key of each group.
//
// This is the one read of the whole input. An invocation takes QUADS quads of one group, and the
// lanes that share a group then combine their bests.
#include "lib/subgroup.glsl"
#include "top_k/levels.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  Address level_keys;
  Address bests;
  uint group_log2;
  uint level_number;
  uint row_workgroups;
};

uint key_at_xor(uint key, uint mask) { return shuffle_xor(key, mask); }
uvec2 key_at_xor(uvec2 key, uint mask) { return uvec2(shuffle_xor(key.x, mask), shuffle_xor(key.y, mask)); }

void main() {
  uint row_index = workgroup_index() / row_workgroups;
  if (row_index >= row_count) return;
  Input from = PUSHED_INPUT(row_index);
  Level level = Level(level_number, group_log2, row_length, level_keys);
  uint count = level_count(level, from.live.count);
  uint first = workgroup_index() % row_workgroups * INVOCATIONS;
  uint lanes_log2 = group_log2 - uint(findMSB(4u * QUADS));
  if (first >> lanes_log2 << group_log2 >= count) return;
  uint place = first + invocation();
  uint group = place >> lanes_log2, part = place - (group << lanes_log2);

  uint quad[QUADS];
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) quad[q] = ((group * QUADS + q) << lanes_log2) + part;
  Quad keys[QUADS] = read_level(without_ties(from), level, count, quad, QUADS);

  Key best = ~Key(0u);
  [[unroll]] for (uint i = 0u; i < 4u * QUADS; ++i) {
    if (4u * quad[i / 4u] + i % 4u < count) best = better(best, keys[i / 4u].key[i % 4u]);
  }
  for (uint bit = 0u; bit < lanes_log2; ++bit) best = better(best, key_at_xor(best, 1u << bit));
  if (part == 0u && 4u * quad[0] < count) {
    store(level_row(Level(level_number + 1u, group_log2, row_length, bests), row_index), group, tied(from.order, best));
  }
}
