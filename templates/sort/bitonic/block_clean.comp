// In: bitonic blocks. Out: sorted blocks, decoded if this span is the last.
//
// It merges from the widest stride to the narrowest: across slabs, across rows, then across lanes.
// That leaves the block in linear order, with no transpose.
//
//   MERGE_SLABS  a network that sorts a bitonic sequence of SLABS elements
#include "sort/bitonic/merge_pass.glsl"
#include "sort/bitonic/store_block.glsl"

layout(push_constant) uniform Push { MERGE_PASS_MEMBERS };

void main() {
  uint total = live_count(request, count, count_address);
  uint first = block_index(last_block) * BLOCK_KEYS;
  if (first >= total || !span_needs_merge(first, span_log2, total)) return;

  uint own = first + subgroup() * LANES + lane();
  int room = int(total - own);
  Source from = advance(stored_source(keys, values), own);
  if (GUARDS_LOADS) {
    [[unroll]] for (uint i = 0u; i < COLUMNS * SLABS; ++i) {
      const uint offset = i % SLABS * SLAB_KEYS + i / SLABS * INVOCATIONS;
      columns[i] = INFINITY;
      if (column_exists(i / SLABS) && int(offset) < room) columns[i] = load_pair(from, offset);
    }
  } else {
    [[unroll]] for (uint i = 0u; i < COLUMNS * SLABS; ++i) columns[i] = INFINITY;
    if (column_exists(0u) && room > 0) [[unroll]] for (uint i = 0u; i < COLUMNS * SLABS; ++i) {
      const uint offset = i % SLABS * SLAB_KEYS + i / SLABS * INVOCATIONS;
      bool live = all(bvec2(column_exists(i / SLABS), int(offset) < room));
      Element loaded = load_pair(from, mix(0u, offset, live));
      columns[i] = PICK(live, loaded, INFINITY);
    }
  }
  [[unroll]] for (uint column = 0u; column < COLUMNS * SLABS; column += SLABS) {
    MERGE_SLABS(columns, column)
  }
  columns_to_rows();
  MERGE_ROWS(row)
  halve_lanes(LANES);
  store_block(stored_sink(keys, values), first, total, request, ODD_FACTOR << span_log2 >= total);
}
