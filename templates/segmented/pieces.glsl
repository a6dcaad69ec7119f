// The piece of a segment that a workgroup takes. A long segment is cut into as few pieces of at most
// `piece_keys` as will do, all of one length but for the last. A segment that fits a tile is one piece.
//
// KERNEL_MEMBERS must begin with PIECE_MEMBERS.
#define PIECE_MEMBERS                                                                        \
  Address summary;                                                                           \
  Address pieces;                                                                            \
  uint piece_keys;                                                                           \
  uint own_class;                                                                            \
  uint pieces_each; /* Workgroups for each segment in turn, or 0 if the summary is to say. */
#include SEGMENTS
#include "segmented/summary.glsl"

struct Piece {
  Segment segment;
  uint slot;  // Among the pieces of all segments.
  uint number;  // Among those of its own,
  uint siblings;  // which are so many,
  uint spacing;  // and so far apart.
  uint begin;
  uint size;
};

// Says whether there is one. The indices are kept in bounds for drivers that load ahead of a branch.
bool find_piece(out Piece piece) {
  uint index = workgroup_index(), segments = live_segments();
  uint owner = index / max(pieces_each, 1u);
  piece.slot = index;
  piece.number = index - owner * max(pieces_each, 1u);
  bool listed = pieces_each == 0u, found = owner < segments;
  if (listed) {
    Entries entries = entries_of_class(summary, index_if(listed, own_class));
    found = index < entries.count;
    piece.slot += entries.first;
    bool in_table = all(bvec3(listed, found, own_class >= LONG_CLASS));
    bool in_list = all(bvec4(listed, found, own_class < LONG_CLASS, is_listed(entries.count, segments)));
    if (in_list) owner = load_word(summary, index_if(in_list, SUMMARY_LIST + piece.slot));
    if (in_table) {
      owner = load_word(pieces, index_if(in_table, 2u * piece.slot));
      piece.number = load_word(pieces, index_if(in_table, 2u * piece.slot + 1u));
    }
  }
  piece.segment = NO_SEGMENT;
  if (found) piece.segment = segment_at(index_if(found, owner));
  piece.siblings = CEIL_DIV(piece.segment.size, piece_keys);
  piece.spacing = CEIL_DIV(piece.segment.size, max(piece.siblings, 1u));
  piece.begin = piece.number * piece.spacing;
  piece.size = min(piece.spacing, piece.segment.size - piece.begin);
  return piece.number < piece.siblings;
}
