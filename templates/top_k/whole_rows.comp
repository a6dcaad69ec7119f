// In: rows, and what keep_likely.comp has kept of them, if it ran. Out: the k best of each by rising index,
// and then spare slots. One workgroup takes one row, which has at most a chunk for each invocation.
//
// A radix select finds the kth best key, and a compaction stores the keys that are better and the first
// of those that tie. What is left of the chunks is read as one array, with each padded to whole units: the
// keys that an invocation takes of a tile.
#include "top_k/compact.glsl"
#include "top_k/kept.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  WINNERS_MEMBERS
  KEPT_MEMBERS
};

shared uint first_units[INVOCATIONS];  // Of each chunk.

// A row of one tile is read only once.
Tile tile;
uint first_unit_held = ~0u;

void hold_tile(const Input from, bool suffices, uint first_unit) {
  BRANCH if (first_unit != first_unit_held) {
    uint unit = first_unit + invocation(), number = 0u;
    for (uint step = 1u << bit_width(row_chunks - 1u) >> 1; step > 0u; step /= 2u) {
      if (first_units[min(number + step, row_chunks - 1u)] <= unit) number = min(number + step, row_chunks - 1u);
    }
    tile = read_tile(from, PUSHED_KEPT, remains_of(from, PUSHED_KEPT, number, suffices), (unit - first_units[number]) * OWN_KEYS);
    first_unit_held = first_unit;
  }
}

void main() {
  uint row_index = workgroup_index();
  if (row_index >= row_count) return;
  Input from = PUSHED_INPUT(row_index);
  uint rank = min(k, from.live.count);
  bool suffices = bound_suffices(from, PUSHED_KEPT, rank);
  uint own_units = 0u, units;
  if (invocation() < row_chunks) own_units = CEIL_DIV(remains_of(from, PUSHED_KEPT, invocation(), suffices).count, OWN_KEYS);
  first_units[invocation()] = workgroup_exclusive_add(own_units, units);
  tile = empty_tile(Chunk(0u, 0u, false), 0u);
  clear_histogram();
  barrier();

  // Once just the winners are admitted, the rest of the kth key does not matter.
  Search search = begin_key_search();
  search.admitted = from.live.count;
  while (search.admitted > rank && search.open != Element(0u)) {
    begin_pass(search);
    for (uint first = 0u; first < units; first += INVOCATIONS) {
      hold_tile(from, suffices, first);
      tally_tile(search, tile);
    }
    end_pass(search, rank);
  }

  Slots slots = PUSHED_SLOTS(from.live);
  Compaction compaction = begin_compaction(search, rank, 0u, 0u);
  for (uint first = 0u; compaction.slot < rank && first < units; first += INVOCATIONS) {
    hold_tile(from, suffices, first);
    store_winners(slots, tile, indices_in(from, PUSHED_KEPT, tile), compaction);
  }
  fill_spare_slots(slots, rank, row_slots, 0u, 1u);
}
