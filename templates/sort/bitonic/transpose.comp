// In: sorted elements. Out: the same in slab order, where rank l * ROWS + r of a slab lies at
// r * LANES + l. The last slab is filled up with the element that sorts last.
#include "block/pair.glsl"
#include "block/slab.glsl"
#include "lib/request.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys;
  Address values;
};

void main() {
  uint total = live_count(request, count, count_address);
  uint first = workgroup_index() * BLOCK_KEYS;
  if (first >= total) return;

  Source sorted = stored_source(keys, values);
  Key last_key = unmap_key(key_order(request), ~Key(0u));
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    uint index = first + linear_index(r);
    Key key = last_key;
    Value value = ~Value(0u);
    if (index < total && has_key_output(request)) key = load_key(sorted, index);
    if (index < total) value = load_value(sorted, index);
    row[r] = make_pair(key, value);
  }
  transpose_slabs(false);
  if (first + subgroup() * SLAB_KEYS >= total) return;
  FOR_EACH_ROW(r) store_pair(caller_sink(request, keys, values), first + linear_index(r), row[r]);
}
