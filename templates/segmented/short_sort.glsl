// Sorts each group's segment by whole keys, and then by value. That order is total, so it needs no
// positions. In place is safe, since a group has loaded its whole segment before it stores.
#include "block/pair.glsl"
#include "segmented/groups.glsl"

void sort_group(Group group) {
  // All loads go out before any is waited for.
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    uint offset = load_offset(group, r);
    row[r] = INFINITY;
    if (offset < group.segment.size) {
      row[r] = make_pair(segment_key(group.segment, offset), segment_value(group.segment, offset));
    }
  }
  KeyOrder order = key_order(request);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    Element mapped = make_pair(map_key(order, key_of(row[r])), value_of(row[r]));
    row[r] = PICK(load_offset(group, r) < group.segment.size, mapped, INFINITY);
  }

  sort_across(group.invocations);
  transpose_slabs(true);

  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    Segment segment = linear_segment(group, r);
    uint offset = linear_offset(group, r);
    if (offset < segment.size) {
      store_segment_key(segment, offset, unmap_key(order, key_of(row[r])));
      store_segment_value(segment, offset, value_of(row[r]));
    }
  }
}
