// In: rows, and `levels` levels of group bests above each (levels.glsl). Out: the k best of each
// row, best first or by index, for k up to the list's capacity. One workgroup takes one row.
//
// Groups are neighbours, so ties order alike by group and by index. A key in any group but the k
// best therefore has k better ones, one in each of those, and is not wanted. The workgroup reads the
// top level whole; below it, only the groups that it kept. Their bound holds for their keys too.
// Nothing is guessed, so the keys that it reads number about the same for every row.
#include "top_k/bin_sort.glsl"
#include "top_k/levels.glsl"
#include "top_k/output.glsl"
#include "top_k/shortlist.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  RESULTS_MEMBERS
  Address bests;  // The levels, from the top down.
  uint group_log2;
  uint levels;
  uint unsorted;
};

// The sort needs `slot_of_rank` only after the last level is read.
#define kept_groups slot_of_rank

// Of the row. Registers are scarce while the bound is tightened, so these wait here.
shared uint live_begin, live_key_count;

// Offers `quads` quads: the whole of the top level, or else those of the kept groups.
void offer_level(uint row_index, const Level level, uint count, uint quads) {
  uint quads_log2 = group_log2 - 2u;
  for (uint first = 0u; first < quads; first += QUADS * INVOCATIONS) {
    offered_quads = CEIL_DIV(quads - min(quads, first + invocation()), INVOCATIONS);
    [[unroll]] for (uint q = 0u; q < QUADS; ++q) offered_at[q] = first + q * INVOCATIONS + invocation();
    BRANCH if (level.number < levels) {
      FOR_EACH_QUAD(q, offered_quads) {
        uint turn = offered_at[q];
        offered_at[q] = kept_groups[turn >> quads_log2] << quads_log2 | turn & ((1u << quads_log2) - 1u);
      }
    }
    LiveRow live = LiveRow(PUSHED_ROWS, row_index, live_begin, count);  // Only level 0 reads it.
    offered = read_level(INPUT_OF(live), level, count, offered_at, offered_quads);
    if (level.number == levels && first == 0u) bound_by_quads(min(k, CAPACITY), count);
    offer(min(k, CAPACITY), count, quads - first <= QUADS * INVOCATIONS);
  }
}

// After a sort, lists the k best so that the next one orders them by index.
void list_by_index() {
  barrier();
  listed = min(listed, k);
  FOR_EACH_ROW(r) if (invocation() * ROWS + r < listed) shared_store(invocation() * ROWS + r, index_first(row[r]));
  clear_histogram();
  start_bin_sort();
  barrier();
}

void main() {
  uint row_index = workgroup_index();
  if (row_index >= row_count) return;
  if (invocation() == 0u) {
    LiveRow live = live_row(PUSHED_ROWS, row_index);
    live_begin = live.begin;
    live_key_count = live.count;
  }

  start_bin_sort();
  start_shortlist();
  Level level = Level(levels, group_log2, row_length, bests);
  uint quads = CEIL_DIV(level_count(level, live_key_count), 4u);
  for (;; --level.number) {
    offer_level(row_index, level, level_count(level, live_key_count), quads);
    if (level.number == 0u) break;
    for (uint slot = invocation(); slot < listed; slot += INVOCATIONS) kept_groups[slot] = value_of(shared_load(slot));
    barrier();
    level.keys = level_row(level, row_count);
    quads = listed << (group_log2 - 2u);
    listed = 0u;
    bound = make_pair(key_of(bound), NO_INDEX);
  }

  // A loop, so that the kernel holds the sorts once.
  [[dont_unroll]] for (uint turn = 0u;; ++turn) {
    if (!bin_sort_list()) merge_sort_list();
    if (turn == unsorted) break;
    list_by_index();
  }
  if (unsorted != 0u) FOR_EACH_ROW(r) row[r] = key_first(row[r]);
  LiveRow live = LiveRow(PUSHED_ROWS, row_index, live_begin, live_key_count);
  write_results(PUSHED_RESULTS(live), invocation() * ROWS, min(k, row_length), row);
}
