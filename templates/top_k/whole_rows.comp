// In: rows. Out: the k best of each by rising index, and then spare slots. One workgroup takes one row.
//
// A radix select finds the kth best key, and a compaction stores the keys that are better and the first
// of those that tie. Each pass reads the row again, or what keep_likely has kept of it.
#include "top_k/sample.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  WINNERS_MEMBERS
  Address kept_counts;
  KEPT_MEMBERS
};

void main() {
  uint row_index = workgroup_index();
  if (row_index >= row_count) return;
  Input from = PUSHED_INPUT(row_index);
  Chunk whole = chunk_of_row(from, 0u, from.live.count);
  uint rank = min(k, whole.count);
  uint kept_count = read_count(kept_room > 0u, kept_counts, row_index, ~0u);
  whole = remains_of(whole, PUSHED_KEPT, rank, kept_count, kept_count);
  clear_histogram();
  barrier();

  // Once just the winners are admitted, the rest of the kth key does not matter.
  Search search = begin_key_search();
  search.admitted = whole.count;
  while (search.admitted > rank && search.open != Element(0u)) {
    begin_pass(search);
    for (uint first = 0u; first < whole.count; first += TILE_KEYS) tally_tile(search, read_tile(from, whole, first));
    end_pass(search, rank);
  }

  Slots slots = PUSHED_SLOTS(row_index);
  Compaction compaction = begin_compaction(search, rank, 0u, 0u);
  for (uint first = 0u; compaction.slot < rank && first < whole.count; first += TILE_KEYS) {
    store_winners(slots, read_tile(from, whole, first), compaction);
  }
  fill_spare_slots(slots, rank, row_slots, 0u, 1u);
}
