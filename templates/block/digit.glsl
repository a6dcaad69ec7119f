// The digits of a radix sort, from the least significant up: for ties by value first the value's, and
// then those of the mapped key's compared bits.
//
//   DIGIT_BITS  of a digit, up to 10
#include "lib/request.glsl"
#include "lib/subgroup.glsl"

const uint RADIX = 1u << DIGIT_BITS;

struct Digit {
  bool of_value;
  uint shift;
  uint mask;         // 0 for a pass beyond the last digit, which then only copies.
  uint folded_mask;  // Low bits that come from the top of the low word instead: see sort/radix/fold.glsl.
};

uint value_passes(uint request) { return ties_by_value(request) ? CEIL_DIV(value_bits(request), DIGIT_BITS) : 0u; }
uint key_passes(uint request) { return CEIL_DIV(key_order(request).field_bits, DIGIT_BITS); }
uint digit_passes(uint request) { return value_passes(request) + key_passes(request); }

// The compared bits of a key or a value.
struct Field {
  bool of_value;
  uint low_bit;
  uint end_bit;
};

Field field_of(uint request, bool of_value) {
  KeyOrder order = key_order(request);
  return Field(of_value, of_value ? 0u : order.low_bit,
               of_value ? value_bits(request) : order.low_bit + order.field_bits);
}

// The digit that begins at a bit of the field.
Digit digit_at(const Field field, uint bit) {
  return Digit(field.of_value, bit, (1u << min(field.end_bit - bit, DIGIT_BITS)) - 1u, 0u);
}

Digit digit_of_pass(uint request, uint pass) {
  bool of_value = VALUE_WORDS != 0u && pass < value_passes(request);
  Field field = field_of(request, of_value);
  uint bit = field.low_bit + DIGIT_BITS * (of_value ? pass : pass - value_passes(request));
  if (bit >= field.end_bit) return Digit(false, 0u, 0u, 0u);
  return digit_at(field, bit);
}

uint extract(const Digit digit, uint word) { return word >> digit.shift & digit.mask; }
uint extract(const Digit digit, uvec2 words) {
  return bits_from(words, digit.shift) & digit.mask | words.x >> 32u - DIGIT_BITS & digit.folded_mask;
}
uint extract(const Digit digit, Key key, Value value) {
  return VALUE_WORDS == 0u ? extract(digit, key) : mix(extract(digit, key), extract(digit, value), digit.of_value);
}

// The invocations share out the digits: each owns OWNED of them, or one fewer.
const uint OWNED = CEIL_DIV(RADIX, INVOCATIONS);
uint owned_digit(uint k) { return k * INVOCATIONS + invocation(); }
bool owns(uint k) { return (k + 1u) * INVOCATIONS <= RADIX || owned_digit(k) < RADIX; }
#define FOR_EACH_OWNED(k) [[unroll]] for (uint k = 0u; k < OWNED; ++k) if (owns(k))
