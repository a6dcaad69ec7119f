// Writes the summary, from the number of entries in each class, and the table of pieces.
//
//   TIER_ENDS         a byte for each tier of the network: the class after its last
//   TIER_BLOCKS_LOG2  a byte for each such tier: the size of its block
//   PIECES_AT_ONCE    that one iteration lists
//
// KERNEL_MEMBERS must hold `summary`, `pieces` and `piece_room`.
#include "segmented/classes.glsl"

// The kernel defines this. A long class counts pieces.
uint class_tally(uint counted_class);

// In the table the longest classes come first, as they do in a job queue's round.
uint entries_before(uint listed_class) {
  uint in_list = 0u, in_table = 0u;
  [[unroll]] for (uint c = 0u; c < LONG_CLASS; ++c) in_list += c < listed_class ? class_tally(c) : 0u;
  [[unroll]] for (uint c = LONG_CLASS; c < CLASSES; ++c) {
    in_table += c > listed_class ? min(class_tally(c), piece_room - in_table) : 0u;
  }
  return listed_class < LONG_CLASS ? in_list : in_table;
}

void store_grid(uint grid, uint workgroups) {
  uvec3 size = grid_for(workgroups);
  [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) store(summary, SUMMARY_GRIDS + 3u * grid + axis, size[axis]);
}

uint tier_workgroups(uint tier) {
  uint first = TIER_ENDS << 8 >> 8u * tier & 0xFFu, end = TIER_ENDS >> 8u * tier & 0xFFu;
  uint block_log2 = TIER_BLOCKS_LOG2 >> 8u * tier & 0xFFu;
  uint workgroups = 0u;
  for (uint c = first; c < end; ++c) workgroups += CEIL_DIV(class_tally(c), 1u << (block_log2 - c));
  return workgroups;
}

void store_summary() {
  FOR_EACH_CLASS(c) {
    uint first = entries_before(c), entries = class_tally(c);
    // Only segments that overlap, or that do not fit a round, have more pieces than there is room for.
    if (c >= LONG_CLASS) entries = min(entries, piece_room - first);
    store(summary, 2u * c, first);
    store(summary, 2u * c + 1u, entries);
    if (c < MAX_TIERS) store_grid(c, tier_workgroups(c));
    if (c >= TILE_CLASS) store_grid(MAX_TIERS + c - TILE_CLASS, entries);
  }
}

// A piece's entry is its segment, and its number there.
void list_pieces(uint segment, uint first, uint entries) {
  entries = min(entries, piece_room - min(first, piece_room));
  [[dont_unroll]] for (uint done = 0u; done < entries; done += PIECES_AT_ONCE) {
    Address next = advance(pieces, 2u * (first + done));
    [[unroll]] for (uint i = 0u; i < PIECES_AT_ONCE; ++i) {
      if (done + i < entries) store(next, i, uvec2(segment, done + i));
    }
  }
}
