// In: parents in any order, and their splitters. Out: each tile of each parent grouped by bucket,
// with mapped keys. No element leaves its tile, so workgroups need nothing from each other, and in
// place is safe.
#include "partition/split.glsl"

void main() {
  begin_level(parents != 0u);
  Parent parent = find_parent(TILE_KEYS);
  uint tile = workgroup_index() - first_unit(parent, TILE_KEYS);
  if (tile >= CEIL_DIV(parent.size, TILE_KEYS)) return;
  uint first = parent.first + tile * TILE_KEYS, live = min(parent.size - tile * TILE_KEYS, TILE_KEYS);
  uint buckets = buckets_of(parent);

  Splitter own = load_own_splitter(first_unit(parent, bucket_keys), buckets);
  load_tile(first, live, true);
  split_tile(first, live, own, buckets);
}
