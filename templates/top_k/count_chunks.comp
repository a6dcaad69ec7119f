// One pass of a radix select over long rows (chunks.glsl). In: their summaries, after the passes
// before it. Out: there, the histogram of this pass's digit among the keys that begin as the kth best
// does. The first pass also keeps the keys within the sample's bound, and the last fills each chunk's table.
#include "top_k/chunks.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  CHUNKS_MEMBERS
  uint pass;
};

// `own_ahead` of this invocation's keys lie before the first bin.
void fill_table(Address table, uint own_ahead) {
  uint ahead;
  workgroup_exclusive_add(own_ahead, ahead);
  barrier();
  if (invocation() == 0u) store(table, 0u, ahead);
  SCAN_HISTOGRAM(if (own_bin(b) + 1u < TABLE_WITHIN_BOUND) store(table, own_bin(b) + 1u, ahead + before + counted))
}

void main() {
  uint row_index = workgroup_index() / row_chunks;
  if (row_index >= row_count) return;
  Input from = PUSHED_INPUT(row_index);
  uint rank = min(k, from.live.count);
  if (rank == 0u) return;
  Address summary = summary_of(summaries, row_index), table = table_of(PUSHED_CHUNKS, workgroup_index());

  Chunk chunk = own_chunk(PUSHED_CHUNKS, from);
  Search search = begin_key_search();
  if (pass == 0u) {
    clear_histogram();
    barrier();
  } else {
    chunk = own_remains(PUSHED_CHUNKS, from, rank);
    search = resume_search(summary, pass, rank);
    if (workgroup_index() % row_chunks == 0u && invocation() == 0u) save_search(summary, pass, search);
  }
  begin_pass(search);

  bool keeps = pass == 0u && kept_room > 0u, is_last = pass == PASSES - 1u;
  Key bound = Key(0u);
  if (keeps) bound = load_bound(summary);
  uint within_bound = 0u, own_ahead = 0u;
  for (uint first = 0u; first < chunk.count; first += TILE_KEYS) {
    Tile tile = read_tile(from, chunk, first);
    tally_tile(search, tile);
    BRANCH if (keeps) within_bound = keep_within(PUSHED_KEPT, from, bound, tile, within_bound);
    BRANCH if (is_last) FOR_EACH_PLACE(i) own_ahead += uint(i < tile.count && less(KEY_AT(tile, i), key_of(search.prefix)));
  }
  barrier();

  for (uint bin = invocation(); bin < bins_of(search); bin += INVOCATIONS) {
    if (histogram[bin] != 0u) atomic_add(histogram_of(summary, pass), bin, histogram[bin]);
  }
  if (keeps && invocation() == 0u) {
    store(table, TABLE_WITHIN_BOUND, within_bound);
    atomic_add(summary, SUMMARY_WITHIN_BOUND, within_bound);
  }
  if (is_last) fill_table(table, own_ahead);
}
