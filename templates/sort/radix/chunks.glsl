// Without look-back, the live tiles are shared out in order, as a chunk for each workgroup.
#include "sort/radix/pass.glsl"

uint chunk_elements(uint live, uint tile_elements) {
  return CEIL_DIV(CEIL_DIV(live, tile_elements), workgroups) * tile_elements;
}

// Cuts the pass off at the end of this workgroup's chunk, and says whether it runs and has elements.
bool begin_chunk(out Pass pass, out uint begin) {
  if (!begin_pass(pass)) return false;
  uint each = chunk_elements(pass.end, TILE_ELEMENTS);
  begin = workgroup_index() * each;
  pass.end = min(begin + each, pass.end);
  return workgroup_index() < workgroups && begin < pass.end;
}

uint table_index(uint digit, uint chunk) { return digit * workgroups + chunk; }
