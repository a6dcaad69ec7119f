// In: at most one block of the caller's elements. Out: the same, sorted for any request.
//
// It sorts positions and then fetches the elements. Each position carries the compared bits and its
// current rank, which makes the order total and the sort stable. For ties by value there are two
// such sorts: by value, and then by key.
#include "block/network.glsl"
#include "lib/request.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys;
  Address values;
  Address keys_in;
  Address values_in;
};

// The low word of an element is its rank, above its position.
uint position_of(Element element) { return element.x & 0xFFFFu; }

void main() {
  uint live = live_count(request, count, count_address);
  KeyOrder order = key_order(request);
  Key mask = field_mask(order);

  [[unroll]] for (uint r = 0u; r < ROWS; ++r) row[r] = Element(linear_index(r));
  [[dont_unroll]] for (uint pass = ties_by_value(request) ? 0u : 1u; pass < 2u; ++pass) {
    Key key[ROWS];
    Value value[ROWS];
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
      key[r] = Key(0u);
      value[r] = Value(0u);
      if (linear_index(r) < live && pass == 0u) value[r] = load_value(values_in, position_of(row[r]));
      if (linear_index(r) < live && pass == 1u) key[r] = load_key(keys_in, position_of(row[r]));
    }
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
      uvec2 compared = mix(widen(map_key(order, key[r]) & mask), widen(value[r]), bvec2(pass == 0u));
      Element element = Element(join(compared, linear_index(r) << 16 | position_of(row[r])));
      row[r] = PICK(linear_index(r) < live, element, INFINITY);
    }
    sort_block(live);
  }

  Key key[ROWS];
  Value value[ROWS];
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    if (linear_index(r) < live) {
      key[r] = load_key(keys_in, position_of(row[r]));
      value[r] = input_value(request, values_in, position_of(row[r]));
    }
  }
  // In place, every load must be over before the first store.
  groupMemoryBarrier();
  barrier();
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    if (linear_index(r) < live) {
      if (has_key_output(request)) store(keys, linear_index(r), key[r]);
      store_value(values, linear_index(r), value[r]);
    }
  }
}
