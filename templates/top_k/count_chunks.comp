// One pass of a radix select over long rows (chunks.glsl). In: their summaries, after the passes
// before it. Out: there, the histogram of this pass's digit among the keys that begin as the kth best
// does. The last pass also fills each chunk's table.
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
  SCAN_HISTOGRAM(if (own_bin(b) + 1u < TABLE_WORDS) store(table, own_bin(b) + 1u, ahead + before + counted))
}

void main() {
  uint row_index = workgroup_index() / row_chunks;
  if (row_index >= row_count) return;
  Input from = PUSHED_INPUT(row_index);
  uint rank = min(k, from.live.count);
  if (rank == 0u) return;
  Address summary = summary_of(summaries, row_index), table = table_of(tables, workgroup_index());

  Chunk chunk = own_remains(from, PUSHED_KEPT, rank);
  Search search = begin_key_search();
  if (pass == 0u) {
    clear_histogram();
    barrier();
  } else {
    search = resume_search(summary, pass, rank);
    if (workgroup_index() % row_chunks == 0u && invocation() == 0u) save_search(summary, pass, search);
  }
  begin_pass(search);

  bool is_last = pass == PASSES - 1u;
  uint own_ahead = 0u;
  for (uint first = 0u; first < chunk.count; first += TILE_KEYS) {
    Tile tile = read_tile(from, PUSHED_KEPT, chunk, first + invocation() * OWN_KEYS);
    tally_tile(search, tile);
    BRANCH if (is_last) FOR_EACH_PLACE(i) own_ahead += uint(i < tile.own.count && less(KEY_AT(tile, i), key_of(search.prefix)));
  }
  barrier();

  for (uint bin = invocation(); bin < bins_of(search); bin += INVOCATIONS) {
    if (histogram[bin] != 0u) atomic_add(histogram_of(summary, pass), bin, histogram[bin]);
  }
  if (is_last) fill_table(table, own_ahead);
}
