// What the passes of one doubling share. They make sorted spans from pairs of sorted halves.
//
//   ODD_FACTOR  of a block's size. Spans and runs hold that many times a power of two.
#define COHERENT_MEMORY
#include "block/pair.glsl"
#include "block/slab.glsl"
#include "lib/request.glsl"

#define MERGE_PASS_MEMBERS \
  REQUEST_MEMBERS          \
  Address keys;            \
  Address values;          \
  uint span_log2;          \
  uint last_block;

// With a `last_block`, workgroups take the blocks backwards from there. One too many wraps round.
uint block_index(uint last_block) {
  return last_block != 0u ? min(last_block - workgroup_index(), last_block + 1u) : workgroup_index();
}

// Where the span or the run that holds `index` begins.
uint round_down(uint index, uint size_log2) { return (index >> size_log2) / ODD_FACTOR * ODD_FACTOR << size_log2; }

// Whether `index` lies in a span with anything in its right half. Any other span is sorted already.
bool span_needs_merge(uint index, uint span_log2, uint total) {
  return round_down(index, span_log2) + (ODD_FACTOR << span_log2) / 2u < total;
}

// A pass merges in two steps: across slabs, and then across rows. For the first, an invocation holds
// columns: one row of every slab. Subgroup s takes rows s, s + SLABS and so on.
const uint COLUMNS = CEIL_DIV(ROWS, SLABS);
Element columns[COLUMNS * SLABS];

uint row_of_column(uint column) { return column * SLABS + subgroup(); }
bool column_exists(uint column) { return ROWS % SLABS == 0u || row_of_column(column) < ROWS; }

// Hands each slab its rows, SHARED_ROWS at a time. It also orders the loads of the columns before the
// stores of the rows, which other invocations make to the same places.
void columns_to_rows() {
  [[unroll]] for (uint first_row = 0u; first_row < ROWS; first_row += SHARED_ROWS) {
    const uint end_row = min(first_row + SHARED_ROWS, ROWS);
    if (first_row > 0u) barrier();
    [[unroll]] for (uint c = 0u; c < COLUMNS; ++c) {
      uint layer = row_of_column(c) - first_row;
      if (c * SLABS < end_row && (c + 1u) * SLABS > first_row) {
        if (layer < end_row - first_row) {
          [[unroll]] for (uint slab = 0u; slab < SLABS; ++slab) {
            shared_store(layer * INVOCATIONS + slab * LANES + lane(), columns[c * SLABS + slab]);
          }
        }
      }
    }
    if (first_row == 0u) memory_barrier(); else barrier();
    [[unroll]] for (uint layer = 0u; layer < SHARED_ROWS; ++layer) {
      if (first_row + layer < end_row) row[first_row + layer] = shared_load(layer * INVOCATIONS + invocation());
    }
  }
}
