// The scan between upsweep and downsweep.
//
// In: the table of counts, by digit and chunk. Out: in their places, where the chunk's first element
// with that digit goes: after all smaller digits, and after the same digit in earlier chunks. A
// workgroup takes one digit.
#include "block/scan.glsl"
#include "sort/radix/chunks.glsl"

void main() {
  Pass pass;
  if (!begin_pass(pass)) return;
  Wrap wrap = wrap_of(request, load_survey(summary), pass_index);
  uint digit = workgroup_index(), counted = counted_below(summary, pass_index, digit);
  scan_in_place(advance(table, table_index(digit, 0u)), CEIL_DIV(pass.end, chunk_elements(pass.end, TILE_ELEMENTS)),
                first_index_of(summary, pass_index, wrap, digit, counted, pass.end));
}
