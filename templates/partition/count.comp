// In: the caller's elements, the top level's splitters, and clear counters. Out: each bucket's size.
#include "lib/atomics.glsl"
#include "partition/tile.glsl"

void main() {
  begin_level(false);
  if (workgroup_index() * TILE_KEYS >= total) return;
  uint buckets = buckets_of(Parent(0u, 0u, total));
  share_splitters(load_own_splitter(0u, buckets), buckets);

  // Backwards, so that the scatter begins on what is still in the cache.
  uint tiles = CEIL_DIV(total, TILE_KEYS);
  for (uint turn = workgroup_index(); turn < tiles; turn += workgroup_count()) {
    uint first = (tiles - 1u - turn) * TILE_KEYS, live = min(total - first, TILE_KEYS);
    load_tile(first, live, compares_values);
    tally_tile(live);
  }
  barrier();
  uint tally = cells[TALLIES + invocation()];
  if (tally != 0u) atomic_add(counters, invocation(), tally);
}
