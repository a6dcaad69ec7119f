#include "partition/tile.glsl"

// Stores the loaded tile where it came from, grouped by bucket, and notes each bucket's piece of it.
void split_tile(uint first, uint live, Splitter own, uint buckets) {
  share_splitters(own, buckets);
  tally_tile(live);
  barrier();
  counts_to_spans(TALLIES, 1u, 1u);
  if (invocation() < buckets) {
    store(pieces, workgroup_index() * max_buckets + invocation(), cells[TALLIES + invocation()]);
  }
  barrier();
  FOR_EACH_ROW(r) place[r] = span_start(cells[TALLIES + (place[r] & 0xFFFFu)]) + (place[r] >> 16);
  STORE_TILE(live, first + invocation(), r * INVOCATIONS)
}
