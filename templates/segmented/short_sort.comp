// A bitonic network. In: the segments of some classes, in any order. Out: each sorted by whole keys,
// and then by value. That order is total, so it needs no positions.
#include "block/pair.glsl"
#include "segmented/groups.glsl"

void main() {
  Group group = own_group();
  KeyOrder order = key_order(request);
  // All loads go out before any is waited for. The other places get what maps to INFINITY.
  FOR_EACH_ROW(r) row[r] = make_pair(unmap_key(order, ~Key(0u)), ~Value(0u));
  FOR_EACH_LIVE_PLACE_OF(group, row[r] = make_pair(load_key(from, offset), load_or_make_value(from, offset)))
  FOR_EACH_ROW(r) row[r] = make_pair(map_key(order, key_of(row[r])), value_of(row[r]));

  if (mixes_groups(group)) transpose_slabs(false);
  sort_across(group.invocations);
  transpose_slabs(true, stripe_lanes(group));

  FOR_EACH_ROW(r) row[r] = make_pair(unmap_key(order, key_of(row[r])), value_of(row[r]));
  FOR_EACH_LIVE_PLACE_OF(group, store_pair(to, offset, row[r]))
}
