// The prefix sort skips the radix passes over the lowest digits. The digits above them are an element's
// prefix, and elements with one prefix form a run.
#include "sort/radix/fold.glsl"

// Of a mapped key and its value.
struct Bits {
  Key key;
  Value value;
};

// Of the key's field.
uint skipped_key_bits(uint request, uint skipped) {
  uint spare = skipped > foldable_pass(request) + 1u ? spare_bits(field_of(request, false)) : 0u;
  return DIGIT_BITS * (skipped - min(skipped, value_passes(request))) - spare;
}

Bits prefix_bits(uint request, uint skipped) {
  KeyOrder order = key_order(request);
  Bits bits = Bits(field_mask(order), Value(0u));
  bits.key &= shift_left(~Key(0u), order.low_bit + skipped_key_bits(request, skipped));
  if (skipped < value_passes(request)) {
    bits.value = shift_left(~Value(0u), DIGIT_BITS * skipped) & ~shift_left(~Value(0u), value_bits(request));
  }
  return bits;
}
