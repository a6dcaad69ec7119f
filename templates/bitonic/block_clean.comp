// In: bitonic blocks. Out: sorted blocks, decoded if this span is the last.
//
// It merges from the widest stride to the narrowest: across slabs, across rows, then across lanes.
// That leaves the block in linear order, with no transpose.
//
//   MERGE_SLABS  a network that sorts a bitonic sequence of SLABS elements
#include "bitonic/merge_pass.glsl"
#include "bitonic/store_block.glsl"

layout(push_constant) uniform Push { MERGE_PASS_MEMBERS };

// A column is one row of every slab. Subgroup s takes rows s, s + SLABS and so on.
const uint COLUMNS = CEIL_DIV(ROWS, SLABS);
Element columns[COLUMNS * SLABS];

void load_columns(uint first, uint live) {
  [[unroll]] for (uint i = 0u; i < COLUMNS * SLABS; ++i) {
    uint r = i / SLABS * SLABS + subgroup();
    uint index = i % SLABS * SLAB_KEYS + r * LANES + lane();
    columns[i] = INFINITY;
    if ((ROWS % SLABS == 0u || r < ROWS) && index < live) {
      columns[i] = load_pair(keys, values, first + index);
    }
  }
}

// Hands each slab its rows from `first_row` on, SHARED_ROWS at most.
void columns_to_rows(uint first_row) {
  const uint end_row = min(first_row + SHARED_ROWS, ROWS);
  [[unroll]] for (uint c = 0u; c < COLUMNS; ++c) {
    uint layer = c * SLABS + subgroup() - first_row;
    if (c * SLABS < end_row && (c + 1u) * SLABS > first_row) {
      if (layer < end_row - first_row) {
        [[unroll]] for (uint slab = 0u; slab < SLABS; ++slab) {
          tile_store(layer * INVOCATIONS + slab * LANES + lane(), columns[c * SLABS + slab]);
        }
      }
    }
  }
  barrier();
  [[unroll]] for (uint layer = 0u; layer < SHARED_ROWS; ++layer) {
    if (first_row + layer < end_row) row[first_row + layer] = tile_load(layer * INVOCATIONS + invocation());
  }
}

void main() {
  uint total = live_count(request, count, count_address);
  uint first = ordered_workgroup_index(backwards) * BLOCK_KEYS;
  if (!span_needs_merge(first, span, total)) return;
  uint live = min(total - first, BLOCK_KEYS);

  load_columns(first, live);
  [[unroll]] for (uint column = 0u; column < COLUMNS * SLABS; column += SLABS) {
    MERGE_SLABS(columns, column)
  }
  [[unroll]] for (uint first_row = 0u; first_row < ROWS; first_row += SHARED_ROWS) {
    if (first_row > 0u) barrier();
    columns_to_rows(first_row);
  }
  MERGE_ROWS(row)
  halve_lanes(LANES);
  store_block(keys, values, first, live, request, span >= total);
}
