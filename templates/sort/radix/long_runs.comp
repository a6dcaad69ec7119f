// The sure path. In: the runs that short_runs listed, still in the spare arrays. Out: each
// sorted, in the caller's arrays. A workgroup makes the skipped passes over one run at a time, alone.
#define COHERENT_MEMORY
#include "sort/radix/chunk.glsl"
#include "sort/radix/sort_rows.glsl"

// The counts borrow rank_to_index.
void find_first_indices() {
  FOR_EACH_OWNED(k) rank_to_index[owned_digit(k)] = 0u;
  barrier();
  for (uint base = invocation(); base < live; base += TILE_ELEMENTS) {
    FOR_EACH_ROW(r) row_digit[r] = load_digit(min(base + r * INVOCATIONS, live - 1u));
    FOR_EACH_ROW(r) if (base + r * INVOCATIONS < live) atomicAdd(rank_to_index[row_digit[r]], 1u);
  }
  barrier();
  uint before = 0u;
  [[unroll]] for (uint k = 0u; k < OWNED; ++k) {
    uint counted = 0u, total;
    if (owns(k)) counted = rank_to_index[owned_digit(k)];
    next_index[k] = before + workgroup_exclusive_add(counted, total);
    before += total;
  }
}

void sort_in_one_tile(uint begin) {
  keys_from = advance_keys(keys_spare, begin);
  values_from = advance_values(values_spare, begin);
  load_tile(0u);
  sort_rows((1u << skipped_digits()) - 1u, live);
  store_rows(key_order(request), advance_keys(keys_out, begin), advance_values(values_out, begin), live);
}

void sort_through_memory(uint begin) {
  // An odd number ends in the output. One too many is over a digit of the prefix, and only copies.
  uint passes = skipped_digits() | 1u;
  end_tile = CEIL_DIV(live, TILE_ELEMENTS);
  for (uint turn = 0u; turn < passes; ++turn) {
    bool to_output = turn % 2u == 0u;
    keys_from = advance_keys(to_output ? keys_spare : keys_out, begin);
    keys_to = advance_keys(to_output ? keys_out : keys_spare, begin);
    values_from = advance_values(to_output ? values_spare : values_out, begin);
    values_to = advance_values(to_output ? values_out : values_spare, begin);
    digit = digit_of_pass(request, turn);
    is_last = turn + 1u == passes;
    find_first_indices();
    scatter_tiles(0u);
    groupMemoryBarrier();
    barrier();
  }
}

void main() {
  uint listed = load_word(summary, SUMMARY_LONG_RUNS);
  is_first = false;
  if (invocation() == 0u) disordered_passes = 0u;
  for (uint entry = workgroup_index(); entry < listed; entry += chunks) {
    uvec2 run = load_word_pair(table, entry);
    live = run.y;
    if (live <= TILE_ELEMENTS) {
      sort_in_one_tile(run.x);
    } else {
      sort_through_memory(run.x);
    }
  }
}
