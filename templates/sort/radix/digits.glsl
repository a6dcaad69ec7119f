// Which digit each pass sorts by: for ties by value first the value's, and then those of the mapped
// key's field, from the least significant up.
//
// A 64-bit key is often two numbers, such as a tile above a depth, and the top byte of its low word
// then takes few values. That digit is the rider. Where the field does not fill its digits, the spare
// bits are seats for it, at the low end of the next digit: the carrier.
#include "lib/request.glsl"

struct Digit {
  bool of_value;
  uint shift;
  uint mask;        // 0 for a pass beyond the last digit, which then only copies.
  uint rider_mask;  // The seats, if the rider takes them.
};

uint value_passes(uint request) { return ties_by_value(request) ? CEIL_DIV(value_bits(request), 8u) : 0u; }
uint key_passes(uint request) { return CEIL_DIV(key_order(request).field_bits, 8u); }

// The compared bits of a key or a value.
struct Field {
  bool of_value;
  uint low_bit;
  uint end_bit;
  uint seats;
};

Field value_field(uint request) { return Field(true, 0u, value_bits(request), 0u); }

Field key_field(uint request) {
  KeyOrder order = key_order(request);
  uint end_bit = order.low_bit + order.field_bits;
  bool has_rider = KEY_BITS == 64u && (order.low_bit & ~24u) == 0u && end_bit > 32u;
  return Field(false, order.low_bit, end_bit, has_rider ? -end_bit % 8u : 0u);
}

uint seat_mask(Field field) { return (1u << field.seats) - 1u; }
uint rider_pass(uint request) { return value_passes(request) + 3u - key_order(request).low_bit / 8u; }

// The digit that would begin at `bit` if there were no seats. Those stay empty.
Digit digit_at(Field field, uint bit) {
  uint shift = bit - (bit >= 32u ? field.seats : 0u);
  uint mask = (1u << min(field.end_bit - shift, 8u)) - 1u;
  return Digit(field.of_value, shift, bit == 32u ? mask & ~seat_mask(field) : mask, 0u);
}

Digit digit_of_pass(uint request, uint pass) {
  bool of_value = VALUE_WORDS != 0u && pass < value_passes(request);
  Field field = of_value ? value_field(request) : key_field(request);
  uint bit = field.low_bit + 8u * (of_value ? pass : pass - value_passes(request));
  if (bit >= field.end_bit) return Digit(false, 0u, 0u, 0u);
  return digit_at(field, bit);
}

uint extract(Digit digit, uint word) { return word >> digit.shift & digit.mask; }

uint extract(Digit digit, uvec2 words) {
#if INT64
  uint bits = uint(pack64(words) >> digit.shift);
#else
  uint shift = digit.shift & 31u;
  uint bits = mix(words.y, words.x, digit.shift < 32u) >> shift | words.y << 1 << (31u - shift);
#endif
  return bits & digit.mask | words.x >> 24 & digit.rider_mask;
}
