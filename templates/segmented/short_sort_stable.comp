// In: the segments of some classes, in any order. Out: each sorted, for any request.
#include "block/stable_sort.glsl"
#include "segmented/groups.glsl"

Group group;

#define FOR_EACH_LIVE_PLACE(action) FOR_EACH_LIVE_PLACE_OF(group, action)

void load_own_keys(inout Key keys[ROWS]) { FOR_EACH_LIVE_PLACE(keys[r] = load_key(from, offset)) }
void load_own_values(inout Value values[ROWS]) { FOR_EACH_LIVE_PLACE(values[r] = load_or_make_value(from, offset)) }
void store_own_keys(Key keys[ROWS]) { FOR_EACH_LIVE_PLACE(store_key(to, offset, keys[r])) }
void store_own_values(Value values[ROWS]) { FOR_EACH_LIVE_PLACE(store_value(to, offset, values[r])) }

void main() {
  group = own_group();
  sort_stably(request, group.invocations, stripe_lanes(group), mixes_groups(group));
}
