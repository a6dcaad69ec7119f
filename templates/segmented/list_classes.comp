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

// A piece's entry is its segment, and that segment's first piece.
void list_pieces(uint segment, uint entries) {
  uint first = atomicAdd(cursors[PIECE_CLASS], entries);
  for (uint piece = first; piece < min(first + entries, piece_room); ++piece) {
    store(pieces, piece, uvec2(segment, first));
  }
}

void list_segment(uint segment, uint size) {
  uint own_class = class_of(size, piece_keys);
  if (own_class == PIECE_CLASS) {
    list_pieces(segment, entries_of(size));
  } else if (size != 0u) {
    store(summary, SUMMARY_LIST + atomicAdd(cursors[own_class], 1u), segment);
  }
}

void list_stretch(uint segments) {
  uvec2 stretch = own_stretch(segments);
  for (uint first = stretch.x; first < stretch.y; first += TURN_SEGMENTS) {
    uint sizes[SEGMENTS_AT_ONCE];
    load_sizes(first, stretch.y, sizes);
#define LIST(i) list_segment(turn_segment(first, i), sizes[i]);
    // An unrolled loop may not hold the loop of list_pieces.
    LIST(0u) LIST(1u) LIST(2u) LIST(3u)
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
  // Only segments that overlap can have more pieces than there is room for.
  if (workgroup_index() == 0u) store_summary(summary, min(tallies[PIECE_CLASS], piece_room));
  FOR_EACH_CLASS(c) {
    if (c != PIECE_CLASS) cursors[c] += entries_before(c);
  }
  barrier();

  bool listed = true;
  [[unroll]] for (uint c = 0u; c < PIECE_CLASS; ++c) listed = listed && is_listed(tallies[c], segments);
  if (listed) list_stretch(segments);
}
