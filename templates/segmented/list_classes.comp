// In: the tallies of count_classes, unless there is only one workgroup. Out: the list of
// segments, the table of pieces, and the summary.
//
// A stretch's entries follow those of the stretches before it, in any order among themselves. No
// result depends on that order, since each segment is sorted by itself.
#define KERNEL_MEMBERS     \
  Address stretch_tallies; \
  Address summary;         \
  Address pieces;          \
  uint stretches;          \
  uint piece_keys;         \
  uint piece_room;
#include "segmented/classify.glsl"
#include "segmented/store_summary.glsl"

uint class_tally(uint counted_class) { return tallies[counted_class]; }

// Where the stretch's next entry of each class goes.
shared uint cursors[CLASSES];

void sum_stretches() {
  for (uint i = gl_LocalInvocationIndex; i < stretches * CLASSES; i += INVOCATIONS) {
    uint entries = load_word(stretch_tallies, i);
    if (entries != 0u) {
      atomicAdd(tallies[i % CLASSES], entries);
      if (i / CLASSES < workgroup_index()) atomicAdd(cursors[i % CLASSES], entries);
    }
  }
}

void list_long_segment(uint segment) {
  uint size = segment_at(segment).size;
  list_pieces(segment, atomicAdd(cursors[class_of(size, piece_keys)], entries_of(size)), entries_of(size));
}

void list_stretch(uint segments) {
  uvec2 stretch = own_stretch(segments);
  for (uint first = stretch.x; first < stretch.y; first += TURN_SEGMENTS) {
    uint sizes[SEGMENTS_AT_ONCE], long_ones = 0u;
    load_sizes(first, stretch.y, sizes);
    [[unroll]] for (uint i = 0u; i < SEGMENTS_AT_ONCE; ++i) {
      if (sizes[i] > LONGEST_SHORT) {
        long_ones |= 1u << i;
      } else if (sizes[i] != 0u) {
        store(summary, SUMMARY_LIST + atomicAdd(cursors[class_of(sizes[i], piece_keys)], 1u), turn_segment(first, i));
      }
    }
    for (; long_ones != 0u; long_ones &= long_ones - 1u) list_long_segment(turn_segment(first, uint(findLSB(long_ones))));
  }
}

void main() {
  uint segments = live_segments();
  FOR_EACH_CLASS(c) tallies[c] = cursors[c] = 0u;
  barrier();
  if (stretches == 1u) {
    tally_stretch(segments);
  } else {
    sum_stretches();
  }
  barrier();
  if (workgroup_index() == 0u) store_summary();
  FOR_EACH_CLASS(c) cursors[c] += entries_before(c);
  barrier();

  bool listed = true;
  [[unroll]] for (uint c = 0u; c < LONG_CLASS; ++c) listed = listed && is_listed(tallies[c], segments);
  if (listed) list_stretch(segments);
}
