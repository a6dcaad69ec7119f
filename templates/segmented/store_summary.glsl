// Writes the summary, from the number of segments in each class.
//
//   TIER_ENDS         a byte for each tier: the class after its last
//   TIER_BLOCKS_LOG2  a byte for each tier: the size of its block
#include "segmented/classes.glsl"

// The kernel defines this.
uint class_tally(uint counted_class);

uint entries_before(uint listed_class) {
  uint entries = 0u;
  [[unroll]] for (uint c = 0u; c < PIECE_CLASS; ++c) entries += c < listed_class ? class_tally(c) : 0u;
  return entries;
}

void store_grid(Address summary, uint grid, uint workgroups) {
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

void store_summary(Address summary, uint live_pieces) {
  FOR_EACH_CLASS(c) {
    store(summary, c, entries_before(c));
    if (c < MAX_TIERS) store_grid(summary, c, tier_workgroups(c));
    if (c == PIECE_CLASS) {
      store(summary, SUMMARY_PIECES, live_pieces);
      store_grid(summary, PIECE_GRID, live_pieces);
      store_grid(summary, SCAN_GRID, min(live_pieces, 1u) * SCAN_WORKGROUPS);
      store_grid(summary, WHOLE_GRID, class_tally(WHOLE_CLASS));
    }
  }
}
