// In: the table of counts, by digit and chunk. Out: in their places, where the chunk's first element
// with that digit goes: after all smaller digits, and after the same digit in earlier chunks.
//
//   SCATTER_TILE_ELEMENTS  of the scatter's tiles
#include "block/scan.glsl"
#include "sort/radix/pass.glsl"

void main() {
  if (!begin_pass() || live == 0u) return;
  uint live_chunks = CEIL_DIV(CEIL_DIV(live, SCATTER_TILE_ELEMENTS), tiles_per_chunk(SCATTER_TILE_ELEMENTS));
  uint own_digit = workgroup_index();
  uint before = first_index_of(own_digit, counted_below(own_digit));
  for (uint first = 0u; first < live_chunks; first += INVOCATIONS) {
    uint chunk = first + invocation(), total;
    uint counted = chunk < live_chunks ? load_word(table, own_digit * chunks + chunk) : 0u;
    uint start = before + workgroup_exclusive_add(counted, total);
    if (chunk < live_chunks) store(table, own_digit * chunks + chunk, start);
    before += total;
  }
}
