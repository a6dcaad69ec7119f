// Folding a digit into the next one, which saves a pass.
//
// A 64-bit key is often two numbers, such as a screen tile above a depth, and the top digit of its low
// word then takes few values. That digit is foldable. Where the compared bits do not fill their digits,
// the spare bits are put at the low end of the next digit. If they tell the foldable digit's values
// apart, they take its low bits, and its own pass does not run.
//
// With 8-bit digits, bits [0, 45) leave 3 spare bits. So the digits above the low word are bits [32, 37)
// over 3 spare ones, and [37, 45). Depths from 0.125 to 32 have top digits of 0x3E to 0x41, whose low 3
// bits are 6, 7, 0 and 1: all different, and in order once they are taken to wrap round from 6.
#include "sort/radix/summary.glsl"

uint spare_bits(const Field field) {
  bool has_foldable = KEY_BITS == 64u && 32u % DIGIT_BITS == 0u && !field.of_value &&
                      (field.low_bit & ~(32u - DIGIT_BITS)) == 0u && field.end_bit > 32u;
  return has_foldable ? -field.end_bit % DIGIT_BITS : 0u;
}

uint spare_mask(uint request) { return (1u << spare_bits(field_of(request, false))) - 1u; }

uint foldable_pass(uint request) {
  return value_passes(request) + 32u / DIGIT_BITS - 1u - key_order(request).low_bit / DIGIT_BITS;
}

// The digit that would begin at `bit`, moved to make room for the spare bits. They are zeros unless it `folds`.
Digit digit_at(const Field field, uint bit, bool folds) {
  uint spare = spare_bits(field), mask = bit == 32u ? (1u << spare) - 1u : 0u;
  Digit digit = digit_at(field, bit - (bit >= 32u ? spare : 0u));
  return Digit(digit.of_value, digit.shift, digit.mask & ~mask, folds ? mask : 0u);
}

Digit digit_of_pass(uint request, uint pass, bool folds) {
  Digit digit = digit_of_pass(request, pass);
  if (KEY_BITS == 32u || digit.shift < 32u) return digit;
  return digit_at(field_of(request, digit.of_value), digit.shift, folds);
}

// Whether the spare bits tell the foldable digit's values apart, and there is a pass to fold it into.
bool may_fold(uint request, const Survey survey) {
  if (KEY_BITS == 32u) return false;
  uint mask = spare_mask(request), pass = foldable_pass(request);
  bool next_runs = (survey.varying_passes >> pass % 32u & 2u) != 0u;
  return all(bvec4(mask != 0u, next_runs, pass >= survey.skipped, survey.foldable_high - survey.foldable_low <= mask));
}
