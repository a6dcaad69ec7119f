// In: the caller's elements. Out: each tile grouped by bucket, as from split.comp.
//
// Every workgroup sorts the same sample for itself, which saves a small sort one step. They agree
// on the splitters, since the order is total.
#include "sort/sample/sample.glsl"
#include "sort/sample/tile.glsl"

void main() {
  begin_kernel(false);
  uint first = workgroup_index() * TILE_KEYS;
  if (first >= total) return;
  uint live = min(total - first, TILE_KEYS);
  load_tile(first, live);

  uint each = sort_sample();
  Splitter own = Splitter(Key(0u), Value(0u), 0u);
  if (invocation() + 1u < buckets) own = splitter_after(invocation(), each);
  barrier();
  split_tile(first, live, own);
}
