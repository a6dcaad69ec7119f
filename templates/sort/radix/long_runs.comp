// The prefix sort's sure path. In: the runs that short_runs listed, still in the spare arrays. Out: each
// sorted, in the caller's arrays. A workgroup makes the skipped passes over one run at a time, alone.
// They fold nothing, so they may take in some bits of the prefix, which are the same throughout a run.
#define COHERENT_MEMORY
#include "block/radix_sort.glsl"
#include "block/scatter.glsl"
#include "sort/radix/pass.glsl"

void sort_in_one_tile(uint begin, uint size) {
  Tile tile;
  load_tile(advance(stored_source(keys_spare, values_spare), begin), 0u, size, tile);
  radix_sort_tile(tile, size, request);
  store_tile(advance(caller_sink(request, keys_out, values_out), begin), tile, size, key_order(request));
  barrier();
}

void sort_through_memory(uint begin, uint size) {
  // An odd number ends in the output. One too many is over a digit of the prefix, and only copies.
  uint passes = skipped_digits(summary) | 1u;
  for (uint turn = 0u; turn < passes; ++turn) {
    bool to_output = turn % 2u == 0u, is_last = turn + 1u == passes;
    Source from = stored_source(to_output ? keys_spare : keys_out, to_output ? values_spare : values_out);
    Sink to = Sink(to_output ? keys_out : keys_spare, to_output ? values_out : values_spare,
                   has_key_output(request) || !is_last, true);
    Pass pass = pass_between(digit_of_pass(request, turn), advance(from, begin), advance(to, begin), size,
                             key_order(request), false, is_last);
    Tile tile;
    uint starts[OWNED];
    count_and_load(pass, tile);
    counts_to_starts(starts);
    scatter_chunk(pass, 0u, tile, starts);
    memory_barrier();
  }
}

void main() {
  if (own_count() == 0u) return;
  uint listed = load_word(summary, SUMMARY_LONG_RUNS);
  for (uint entry = workgroup_index(); entry < listed; entry += workgroups) {
    uvec2 run = load_word_pair(table, entry);
    if (run.y <= TILE_ELEMENTS) {
      sort_in_one_tile(run.x, run.y);
    } else {
      sort_through_memory(run.x, run.y);
    }
  }
}
