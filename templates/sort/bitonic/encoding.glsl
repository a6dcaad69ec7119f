// Between the first load and the last store, the output arrays hold encoded pairs: numbers whose
// plain order is the one asked for.
#include "block/pair.glsl"
#include "lib/request.glsl"

Key rotate_left(Key key, uint bits) {
  return (shift_left(key, bits) | shift_right(key, STORED_BITS - bits)) & STORED_MASK;
}

#if VALUE_WORDS == 1
// An argsort of a bit range orders by the field and then the position, while the key's other bits
// ride along. So the field is rotated to the top, and the position trades places with the bits
// just below it: as many as there are, up to 32.
uint traded_bits(KeyOrder order) { return min(32u, STORED_BITS - order.field_bits); }
uint below_field(KeyOrder order, Key key) { return top_word(shift_left(key, order.field_bits)); }
Key flip_below_field(KeyOrder order, Key key, uint bits) {
  return key ^ shift_right(key_from_top_word(bits), order.field_bits) & STORED_MASK;
}

void raise_field(KeyOrder order, inout Key key, inout Value position) {
  key = rotate_left(key, KEY_BITS - order.low_bit - order.field_bits);
  uint displaced = below_field(order, key);
  key = flip_below_field(order, key, displaced ^ position);
  position = shift_left(position, traded_bits(order)) | shift_right(displaced, 32u - traded_bits(order));
}

void lower_field(KeyOrder order, inout Key key, inout Value position) {
  uint position_top = below_field(order, key);
  key = flip_below_field(order, key, position_top ^ shift_left(position, 32u - traded_bits(order)));
  key = rotate_left(key, order.low_bit - UNSTORED_BITS + order.field_bits);
  position = position_top | shift_right(position, traded_bits(order));
}
#else
void raise_field(KeyOrder order, inout Key key, inout Value value) {}
void lower_field(KeyOrder order, inout Key key, inout Value value) {}
#endif

Element encode(KeyOrder order, Element pair) {
  Key key = map_key(order, key_of(pair));
  Value value = value_of(pair);
  if (VALUE_WORDS == 1u && order.field_bits < STORED_BITS) raise_field(order, key, value);
  return make_pair(key, value);
}

Element decode(KeyOrder order, Element encoded) {
  Key key = key_of(encoded);
  Value value = value_of(encoded);
  if (VALUE_WORDS == 1u && order.field_bits < STORED_BITS) lower_field(order, key, value);
  return make_pair(unmap_key(order, key), value);
}
