// What count_classes and list_classes share. Each workgroup takes one stretch of the segments, the
// same in both.
//
// KERNEL_MEMBERS must hold `stretches` and `piece_keys`.
#include SEGMENTS
#include "segmented/classes.glsl"

const uint SEGMENTS_AT_ONCE = 4u;  // For each invocation, to keep enough loads in flight.
const uint TURN_SEGMENTS = SEGMENTS_AT_ONCE * INVOCATIONS;

shared uint tallies[CLASSES];

// What a segment adds to its class.
uint entries_of(uint size) {
  if (size <= LONGEST_SHORT) return min(size, 1u);
  return CEIL_DIV(size, piece_keys);
}

// The workgroup's first segment, and the one after its last.
uvec2 own_stretch(uint segments) {
  uint each = CEIL_DIV(CEIL_DIV(segments, TURN_SEGMENTS), stretches) * TURN_SEGMENTS;
  return min(uvec2(workgroup_index(), workgroup_index() + 1u) * each, segments);
}

uint turn_segment(uint first, uint i) { return first + i * INVOCATIONS + gl_LocalInvocationIndex; }

// Those past `end` are empty.
void load_sizes(uint first, uint end, out uint sizes[SEGMENTS_AT_ONCE]) {
  [[unroll]] for (uint i = 0u; i < SEGMENTS_AT_ONCE; ++i) {
    sizes[i] = 0u;
    if (turn_segment(first, i) < end) sizes[i] = segment_at(turn_segment(first, i)).size;
  }
}

// Adds the entries of the workgroup's stretch to `tallies`.
void tally_stretch(uint segments) {
  uvec2 stretch = own_stretch(segments);
  // Neighbours are often alike, so an invocation holds its entries back until the class changes.
  uint held_class = 0u, held = 0u;
  for (uint first = stretch.x; first < stretch.y; first += TURN_SEGMENTS) {
    uint sizes[SEGMENTS_AT_ONCE];
    load_sizes(first, stretch.y, sizes);
    [[unroll]] for (uint i = 0u; i < SEGMENTS_AT_ONCE; ++i) {
      if (class_of(sizes[i], piece_keys) != held_class) {
        if (held != 0u) atomicAdd(tallies[held_class], held);
        held_class = class_of(sizes[i], piece_keys);
        held = 0u;
      }
      held += entries_of(sizes[i]);
    }
  }
  if (held != 0u) atomicAdd(tallies[held_class], held);
}
