// The sample sort's split. In: the caller's elements, and the splitters. Out: each tile grouped by
// bucket, with mapped keys. No element leaves its tile, so workgroups need nothing from each other.
#include "sort/sample/tile.glsl"

void main() {
  begin_kernel(false);
  uint first = workgroup_index() * TILE_KEYS;
  if (first >= total) return;
  uint live = min(total - first, TILE_KEYS);
  Splitter own = load_own_splitter();
  load_tile(first, live);
  split_tile(first, live, own);
}
