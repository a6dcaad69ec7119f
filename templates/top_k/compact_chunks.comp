// In: long rows, with their summaries and tables after the last pass (chunks.glsl). Out: the k best of each
// by rising index, and then spare slots.
//
// The tables of a row's earlier chunks say how many winners those hold, so no workgroup waits for another.
#include "top_k/chunks.glsl"
#include "top_k/compact.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  CHUNKS_MEMBERS
  WINNERS_MEMBERS
};

void main() {
  uint row_index = workgroup_index() / row_chunks, earlier_chunks = workgroup_index() % row_chunks;
  if (row_index >= row_count) return;
  Input from = PUSHED_INPUT(row_index);
  uint rank = min(k, from.live.count);
  Slots slots = PUSHED_SLOTS(from.live);
  fill_spare_slots(slots, rank, row_slots, earlier_chunks, row_chunks);
  if (rank == 0u) return;

  Chunk chunk = own_remains(from, PUSHED_KEPT, rank);
  Search search = resume_search(summary_of(summaries, row_index), PASSES, rank);
  uint bin = any_word(search.prefix & search.digit) >> search.shift;
  uint own_better = 0u, own_admitted = 0u, better_before, admitted_before;
  for (uint back = invocation(); back < earlier_chunks; back += INVOCATIONS) {
    Address table = table_of(tables, workgroup_index() - 1u - back);
    own_better += load_word(table, bin);
    own_admitted += load_word(table, bin + 1u);
  }
  workgroup_exclusive_add(own_better, better_before);
  barrier();
  workgroup_exclusive_add(own_admitted, admitted_before);
  barrier();

  Compaction compaction = begin_compaction(search, rank, better_before, admitted_before - better_before);
  for (uint first = 0u; compaction.slot < rank && first < chunk.count; first += TILE_KEYS) {
    Tile tile = read_tile(from, PUSHED_KEPT, chunk, first + invocation() * OWN_KEYS);
    store_winners(slots, tile, indices_in(from, PUSHED_KEPT, tile), compaction);
  }
}
