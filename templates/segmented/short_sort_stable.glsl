// Sorts each group's segment for any request.
//
// It sorts offsets and then fetches the elements. Each offset carries the compared bits and its
// current rank, which makes the order total and the sort stable. For ties by value, such sorts by
// the value come first, as wide as a key each.
#include "segmented/groups.glsl"

const uint VALUE_PASSES = CEIL_DIV(VALUE_WORDS * 32u, uint(KEY_BITS));

// The low word of an element is its rank, above its offset. That of INFINITY is past any segment.
uint offset_of(Element element) { return element.x & 0xFFFFu; }

void sort_offsets(Group group, KeyOrder order) {
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) row[r] = Element(load_offset(group, r) * 0x10001u);
  uint first_pass = ties_by_value(request) ? 0u : VALUE_PASSES;
  [[dont_unroll]] for (uint pass = first_pass; pass <= VALUE_PASSES; ++pass) {
    Key compared[ROWS];
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
      uint offset = offset_of(row[r]);
      compared[r] = Key(0u);
      if (offset < group.segment.size && pass == VALUE_PASSES) compared[r] = segment_key(group.segment, offset);
      if (offset < group.segment.size && pass < VALUE_PASSES) {
        compared[r] = Key(shift_right(widen(segment_value(group.segment, offset)), pass * KEY_BITS));
      }
    }
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
      if (pass == VALUE_PASSES) compared[r] = map_key(order, compared[r]) & field_mask(order);
      uint offset = offset_of(row[r]);
      Element element = join(compared[r], (pass == first_pass ? offset : sorted_rank(group, r)) << 16 | offset);
      row[r] = PICK(offset < group.segment.size, element, INFINITY);
    }
    sort_across(group.invocations);
  }
}

void sort_group(Group group) {
  KeyOrder order = key_order(request);
  sort_offsets(group, order);
  transpose_slabs(true);

  Key key[ROWS];
  Value value[ROWS];
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    Segment segment = linear_segment(group, r);
    key[r] = unmap_key(order, Key(padded(row[r]).yz));
    value[r] = Value(0u);
    if (offset_of(row[r]) < segment.size) {
      if (order.field_bits < KEY_BITS) key[r] = segment_key(segment, offset_of(row[r]));
      value[r] = segment_value(segment, offset_of(row[r]));
    }
  }
  // In place, every load must be over before the first store.
  groupMemoryBarrier();
  barrier();
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    Segment segment = linear_segment(group, r);
    uint offset = linear_offset(group, r);
    if (offset < segment.size) {
      store_segment_key(segment, offset, key[r]);
      store_segment_value(segment, offset, value[r]);
    }
  }
}
