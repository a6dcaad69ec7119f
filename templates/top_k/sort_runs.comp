// For a k that no list holds. In: rows. Out: each CAPACITY neighbours of a row as a sorted run of
// candidates, in the same places of scratch. Places past a row's live length get INFINITY.
#include "top_k/input.glsl"
#include "top_k/list.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  Address run_keys;
  Address run_indices;
};

void main() {
  uint row_runs = CEIL_DIV(row_length, CAPACITY);
  uint row_index = workgroup_index() / row_runs, first = workgroup_index() % row_runs * CAPACITY;
  if (row_index >= row_count) return;
  uint live = live_length(PUSHED_ROWS, row_index);

  listed = min(CAPACITY, live - min(live, first));
  for (uint slot = 4u * invocation(); slot < listed; slot += 4u * INVOCATIONS) {
    uint quad = (first + slot) / 4u;
    Quad keys = read_row(PUSHED_INPUT, row_index, live, uint[1](quad), 1u)[0];
    [[unroll]] for (uint j = 0u; j < 4u; ++j) shared_store(slot + j, candidate(keys, quad, j, live));
  }
  barrier();
  merge_sort_list();

  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    uint rank = invocation() * ROWS + r;
    if (rank < min(CAPACITY, row_length - first)) {
      store_pair(stored_sink(run_keys, run_indices), row_index * row_length + first + rank, row[r]);
    }
  }
}
