// In: at most one tile of the caller's elements. Out: the same, sorted for any request. It needs no
// scratch.
#include "lib/request.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
};

#include "sort/radix/sort_rows.glsl"

shared uint varying_passes;

// A bit for each pass whose digit is not the same in all elements.
uint find_varying_passes(uint passes, Key first_key, Value first_value) {
  Key key_changes = Key(0u);
  Value value_changes = Value(0u);
  FOR_EACH_ROW(r) {
    key_changes |= row_key[r] ^ first_key;
    value_changes |= row_value[r] ^ first_value;
  }
  uint seen = 0u;
  for (uint pass = 0u; pass < passes; ++pass) {
    Digit digit = digit_of_pass(request, pass);
    uint changes = digit.of_value ? extract(digit, value_changes) : extract(digit, key_changes);
    seen |= uint(changes != 0u) << pass;
  }
  seen = subgroup_or(seen);
  if (lane() == 0u) atomicOr(varying_passes, seen);
  barrier();
  return varying_passes;
}

void main() {
  uint live = live_count(request, count, count_address);
  if (live == 0u) return;
  KeyOrder order = key_order(request);
  if (invocation() == 0u) varying_passes = disordered_passes = 0u;

  // Places past the end repeat the last element, which adds no varying digit.
  Key first_key = load_key(keys_in, 0u);
  Value first_value = input_value(request, values_in, 0u);
  FOR_EACH_ROW(r) row_key[r] = load_key(keys_in, min(tile_place(r), live - 1u));
  FOR_EACH_ROW(r) row_value[r] = input_value(request, values_in, min(tile_place(r), live - 1u));
  FOR_EACH_ROW(r) row_key[r] = map_key(order, row_key[r]);
  // In place, every load must be over before the first store.
  groupMemoryBarrier();
  barrier();

  uint passes = value_passes(request) + key_passes(request);
  sort_rows(find_varying_passes(passes, map_key(order, first_key), first_value), live);
  store_rows(order, keys_out, values_out, live);
}
