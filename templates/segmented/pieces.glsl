// A pass of the radix sort over all long segments, with a workgroup for each piece of one,
// or else for each that is taken whole.
//
// The table has a column for each piece, and one more. Its row for a digit first holds the pieces'
// counts, and after the scan their sums: one segment's share of those is a difference.
#define KERNEL_MEMBERS \
  Address summary;     \
  Address pieces;      \
  Address table;       \
  uint table_columns;  \
  uint piece_keys;     \
  uint pass_index;     \
  uint takes_wholes;
#include SEGMENTS
#include "block/digit_count.glsl"
#include "segmented/summary.glsl"

struct Piece {
  Segment segment;
  uint begin, end;  // Offsets in the segment.
  uint first_sibling, end_sibling;  // The segment's pieces.
};

// Segments that overlap can leave anything in the table of pieces, so nothing in it is trusted. A
// piece that makes no sense is empty.
Piece piece_at(uint index) {
  Piece piece = Piece(NO_SEGMENT, 0u, 0u, 0u, 0u);
  uint live_pieces = load_word(summary, SUMMARY_PIECES);
  if (index >= table_columns - 1u) return piece;
  uvec2 entry = load_word_pair(pieces, index);
  if (index >= live_pieces || entry.x >= live_segments() || entry.y > index) return piece;
  Segment segment = segment_at(entry.x);
  uint end_sibling = entry.y + pieces_of(segment.size, piece_keys);
  if (index >= end_sibling || end_sibling > live_pieces) return piece;
  uint begin = (index - entry.y) * piece_keys;
  uint end = min(begin + piece_keys, segment.size);
  if (COUNTS_PIECES != 0) end = mix(end, segment.size, index + 1u == end_sibling);
  return Piece(segment, begin, end, entry.y, end_sibling);
}

Piece whole_at(uint index) {
  uint first = load_word(summary, WHOLE_CLASS), wholes = load_word(summary, WHOLE_CLASS + 1u) - first;
  Segment segment = NO_SEGMENT;
  if (index < wholes) segment = segment_at(class_member(summary, first, wholes, live_segments(), index));
  return Piece(segment, 0u, segment.size, 0u, 0u);
}

// The keys lie unmapped between passes, so that every pass is the same.
Pass pass_over(const Piece piece) {
  return pass_between(digit_of_pass(request, pass_index), source_of(piece.segment), sink_of(piece.segment), piece.end,
                      key_order(request), true, true, max(piece.segment.size, 1u));
}
