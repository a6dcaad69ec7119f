// In: the caller's elements, and the splitters and sizes of the top level's buckets. Out: those
// buckets one after another, each in any order, with mapped keys; they are the next level's parents.
// A tile reserves its room in a bucket with one atomic, and waits for no other.
#include "lib/atomics.glsl"
#include "partition/tile.glsl"

void main() {
  begin_level(false);
  uint first = workgroup_index() * TILE_KEYS;
  if (first >= total && first != 0u) return;  // The starts are needed even for no elements.
  uint live = min(total - first, TILE_KEYS), buckets = buckets_of(Parent(0u, 0u, total));
  uint bucket = invocation(), size = 0u;
  if (bucket < buckets) size = load_word(counters, bucket);
  Splitter own = load_own_splitter(0u, buckets);
  load_tile(first, live, true);

  uint start = workgroup_exclusive_add(size);
  if (first == 0u && bucket < max_buckets) store(starts, bucket + 1u, start + size);
  if (first == 0u && bucket == 0u) store(starts, 0u, 0u);
  share_splitters(own, buckets);
  tally_tile(live);
  barrier();

  uint tally = cells[TALLIES + bucket];
  if (tally != 0u) start += atomic_add(counters, max_buckets + bucket * CURSOR_SPACING, tally);
  cells[TALLIES + bucket] = workgroup_exclusive_add(tally);
  cells[GUIDE + bucket] = start;
  barrier();
  uint target[ROWS];
  FOR_EACH_ROW(r) {
    uint own_bucket = place[r] & 0xFFFFu, seat = place[r] >> 16;
    target[r] = cells[GUIDE + own_bucket] + seat;
    place[r] = cells[TALLIES + own_bucket] + seat;
  }
  MOVE(FOR_EACH_ROW, live, place, target, 1u)
  STORE_TILE(live, 0u, target[r])
}
