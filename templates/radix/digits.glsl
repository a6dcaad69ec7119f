// Which digit each pass sorts by: for ties by value first the value's, and then those of the mapped
// key's field, from the least significant up.
#include "lib/request.glsl"

struct Digit {
  bool of_value;
  uint shift;
  uint mask;  // 0 for a pass beyond the last digit, which then only copies.
};

uint value_passes(uint request) { return ties_by_value(request) ? CEIL_DIV(value_bits(request), 8u) : 0u; }
uint key_passes(uint request) { return CEIL_DIV(key_order(request).field_bits, 8u); }

Digit digit_of_pass(uint request, uint pass) {
  KeyOrder order = key_order(request);
  bool of_value = VALUE_WORDS != 0u && pass < value_passes(request);
  uint done = 8u * (of_value ? pass : pass - value_passes(request));
  uint bits = of_value ? value_bits(request) : order.field_bits;
  if (done >= bits) return Digit(false, 0u, 0u);
  return Digit(of_value, of_value ? done : order.low_bit + done, (1u << min(bits - done, 8u)) - 1u);
}

uint extract(Digit digit, uint word) { return word >> digit.shift & digit.mask; }

#if INT64
uint extract(Digit digit, uvec2 words) { return uint(pack64(words) >> digit.shift) & digit.mask; }
#else
uint extract(Digit digit, uvec2 words) {
  uint shift = digit.shift & 31u;
  return (mix(words.y, words.x, digit.shift < 32u) >> shift | words.y << 1 << (31u - shift)) & digit.mask;
}
#endif
