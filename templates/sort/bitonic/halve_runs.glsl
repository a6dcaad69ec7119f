// A pass that halves runs far longer than a block, up to log2(SLABS * ROWS) times. It cuts a run into
// SLABS * ROWS chunks, and a workgroup takes the same LANES places of each. It needs no subgroup
// operations, so LANES here is only how many neighbours are loaded together.
//
//   SLABS, ROWS  powers of two; at least 2 slabs
#include "sort/bitonic/merge_pass.glsl"

layout(push_constant) uniform Push {
  MERGE_PASS_MEMBERS
  uint run_log2;
  uint halvings;
};

#define HALVE(elements, size, stride)                                  \
  [[unroll]] for (uint pair = 0u; pair < (size) / 2u; ++pair) {        \
    const uint low = pair / (stride) * 2u * (stride) + pair % (stride); \
    COMPARE_EXCHANGE(elements[low], elements[low + (stride)])          \
  }

const uint SLABS_LOG2 = CEIL_LOG2(SLABS);
const uint ROWS_LOG2 = CEIL_LOG2(ROWS);

// With `flip`, the right half of a run is held backwards, so that the first halving compares each
// element with its mirror image. From then on that half is also held complemented, which turns the
// other halvings round for it.
void halve_runs(bool flip) {
  uint total = live_count(request, count, count_address);
  uint block = block_index(last_block) * BLOCK_KEYS;
  uint run = ODD_FACTOR << run_log2, first = round_down(block, run_log2), chunk = run / (SLABS * ROWS);
  if (first >= total || !span_needs_merge(first, span_log2, total)) return;

  // Each half as its first place, and the step to the same place of the next chunk.
  uint offset = (block - first) / (SLABS * ROWS) + lane();
  uint left = first + offset;
  uint right = flip ? first + run - 1u - offset : left + run / 2u;
  uint right_step = flip ? 0u - chunk : chunk;

  if (GUARDS_LOADS) {
    [[unroll]] for (uint i = 0u; i < COLUMNS * SLABS; ++i) {
      uint place = i % (SLABS / 2u) * ROWS + row_of_column(i / SLABS);
      uint index = i % SLABS < SLABS / 2u ? left + place * chunk : right + place * right_step;
      columns[i] = INFINITY;
      if (column_exists(i / SLABS) && index < total) columns[i] = load_pair(stored_source(keys, values), index);
    }
  } else {
    [[unroll]] for (uint i = 0u; i < COLUMNS * SLABS; ++i) columns[i] = INFINITY;
    uint own = left + row_of_column(0u) * chunk;
    if (column_exists(0u) && own < total) [[unroll]] for (uint i = 0u; i < COLUMNS * SLABS; ++i) {
      uint place = i % (SLABS / 2u) * ROWS + row_of_column(i / SLABS);
      uint index = i % SLABS < SLABS / 2u ? left + place * chunk : right + place * right_step;
      bool live = all(bvec2(column_exists(i / SLABS), index < total));
      Element loaded = load_pair(stored_source(keys, values), mix(own, index, live));
      columns[i] = PICK(live, loaded, INFINITY);
    }
  }
  HALVE(columns, COLUMNS * SLABS, SLABS / 2u)
  [[unroll]] for (uint i = 0u; i < COLUMNS * SLABS; ++i) {
    if (flip && i % SLABS >= SLABS / 2u) columns[i] = ~columns[i];
  }
  // Only a flip may have fewer halvings to do than it can.
  [[unroll]] for (uint level = 1u; level < SLABS_LOG2; ++level) {
    if (!flip || level < halvings) HALVE(columns, COLUMNS * SLABS, SLABS / 2u >> level)
  }
  columns_to_rows();
  [[unroll]] for (uint level = 0u; level < ROWS_LOG2; ++level) {
    if (!flip || SLABS_LOG2 + level < halvings) HALVE(row, ROWS, ROWS / 2u >> level)
  }

  bool in_right = subgroup() >= SLABS / 2u;
  uint step = in_right ? right_step : chunk;
  uint base = (in_right ? right : left) + subgroup() % (SLABS / 2u) * ROWS * step;
  uint complement = flip && in_right ? ~0u : 0u;
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    if (base + r * step < total) store_pair(stored_sink(keys, values), base + r * step, row[r] ^ complement);
  }
}
