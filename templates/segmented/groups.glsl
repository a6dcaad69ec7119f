// A block shared out among segments of one class. Each gets a group of invocations, a power of two,
// with ROWS elements in each.
//
//   FIRST_CLASS, LAST_CLASS  that the kernel serves
//   ROWS                     for classes, rounded up to a power of two. Only such a kernel can follow a list
#define KERNEL_MEMBERS \
  Address summary;     \
  uint only_class; /* One with room for every segment, or CLASSES if the summary is to say. */
#include SEGMENTS
#include "block/network.glsl"
#include "segmented/summary.glsl"

struct Group {
  uint invocations;
  Segment segment;
};

// The workgroups go to the longest segments first, so that the short ones fill in at the end.
Group own_group() {
  uint segments = live_segments();
  uint block = workgroup_index(), own_class = only_class;
  Entries entries = Entries(0u, segments);
  if (only_class == CLASSES) {
    own_class = FIRST_CLASS;
    entries.count = 0u;
    uint blocks_before = 0u;
    [[unroll]] for (uint i = 0u; i <= LAST_CLASS - FIRST_CLASS; ++i) {
      uint c = LAST_CLASS - i;
      Entries listed = entries_of_class(summary, c);
      if (workgroup_index() >= blocks_before) {
        block = workgroup_index() - blocks_before;
        own_class = c;
        entries = listed;
      }
      blocks_before += CEIL_DIV(listed.count, BLOCK_KEYS >> c);
    }
  }
  uint group_log2 = own_class - CEIL_LOG2(ROWS);
  uint index = block * (INVOCATIONS >> group_log2) + (invocation() >> group_log2);
  Group group = Group(1u << group_log2, NO_SEGMENT);
  if (index < entries.count) group.segment = segment_at(class_member(summary, entries, segments, index));
  return group;
}

// An invocation loads and stores only the places at striped_index(), so in place is safe. The stripes
// are as wide as a group, or a subgroup if that is less. But those of a tiny group would store too few
// neighbours at a time, so they mix the groups of a subgroup, and a transpose then sorts them out.
const uint LEAST_STRIPE = 2u;

bool mixes_groups(const Group group) { return 1u << FIRST_CLASS < LEAST_STRIPE * ROWS && group.invocations < LEAST_STRIPE; }
uint stripe_lanes(const Group group) {
  return 1u << FIRST_CLASS >= SLAB_KEYS || mixes_groups(group) ? LANES : min(group.invocations, LANES);
}

// Runs `action` for each row r whose place holds an element. That is at `offset` in `from` and `to`.
// Stripes of a whole subgroup have a branch of their own, in which the offsets are constants.
#define FOR_EACH_LIVE_PLACE_OF(group, action)                                \
  if (mixes_groups(group)) {                                                 \
    FOR_EACH_ROW(r) {                                                        \
      Segment segment = shuffle(group.segment, (r * LANES + lane()) / ROWS); \
      Source from = source_of(segment);                                      \
      Sink to = sink_of(segment);                                            \
      uint offset = (r * LANES + lane()) % ROWS;                             \
      if (offset < segment.size) action;                                     \
    }                                                                        \
  } else if (1u << LAST_CLASS >= SLAB_KEYS && stripe_lanes(group) == LANES) { \
    FOR_EACH_STRIPED_PLACE(group, LANES, action)                             \
  } else {                                                                   \
    FOR_EACH_STRIPED_PLACE(group, stripe_lanes(group), action)               \
  }

uint group_begin(const Group group) { return (invocation() & ~(group.invocations - 1u)) * ROWS; }

#define FOR_EACH_STRIPED_PLACE(group, lanes, action)                       \
  uint first = striped_index(0u, lanes) - group_begin(group);              \
  Source from = advance(source_of(group.segment), first);                  \
  Sink to = advance(sink_of(group.segment), first);                        \
  int room = int(group.segment.size - first);                              \
  FOR_EACH_ROW(r) {                                                        \
    uint offset = r * lanes;                                               \
    if (int(offset) < room) action;                                        \
  }
