// A block shared out among segments of one class. Each gets a group of invocations, a power of two,
// with ROWS elements in each.
//
//   FIRST_CLASS, LAST_CLASS  that the kernel serves
//
// The push block has `summary`, and `only_class`: a class with room for every segment, or CLASSES
// if the summary is to say.
#include "block/network.glsl"
#include "segmented/summary.glsl"

struct Group {
  uint invocations;
  Segment segment;
};

// The workgroups go to the longest segments first, so that the short ones fill in at the end.
Group own_group() {
  uint segments = live_segments();
  uint block = workgroup_index(), own_class = only_class, first = 0u, class_size = segments;
  if (only_class == CLASSES) {
    own_class = FIRST_CLASS;
    class_size = 0u;
    uint blocks_before = 0u;
    [[unroll]] for (uint i = 0u; i <= LAST_CLASS - FIRST_CLASS; ++i) {
      uint c = LAST_CLASS - i;
      uint begin = load_word(summary, c), size = load_word(summary, c + 1u) - begin;
      if (workgroup_index() >= blocks_before) {
        block = workgroup_index() - blocks_before;
        own_class = c;
        first = begin;
        class_size = size;
      }
      blocks_before += CEIL_DIV(size, BLOCK_KEYS >> c);
    }
  }
  uint group_log2 = own_class - CEIL_LOG2(ROWS);
  uint index = block * (INVOCATIONS >> group_log2) + (invocation() >> group_log2);
  Group group = Group(1u << group_log2, NO_SEGMENT);
  if (index < class_size) group.segment = segment_at(class_member(summary, first, class_size, segments, index));
  return group;
}

bool groups_share_slabs(Group group) { return 1u << FIRST_CLASS < SLAB_KEYS && group.invocations < LANES; }

// The offset that row r is loaded from. A network takes any order, so lanes take neighbours.
uint load_offset(Group group, uint r) {
  uint lanes = groups_share_slabs(group) ? group.invocations : LANES;
  uint member = invocation() & (group.invocations - 1u);
  return (member & ~(lanes - 1u)) * ROWS + (member & (lanes - 1u)) + r * lanes;
}

// The rank that row r holds after sort_across.
uint sorted_rank(Group group, uint r) { return (invocation() & (group.invocations - 1u)) * ROWS + r; }

// After transpose_slabs, row r belongs in this segment, at linear_offset.
Segment linear_segment(Group group, uint r) {
  if (!groups_share_slabs(group)) return group.segment;
  return shuffle(group.segment, (r * LANES + lane()) / ROWS);
}

uint linear_offset(Group group, uint r) { return linear_index(r) & (group.invocations * ROWS - 1u); }
