// The keys' true range, which may need fewer digits than vary.
//
// Integers from -1,000 to 1,000 are mapped to 0x7FFFFC18 and on to 0x800003E8, so all four bytes vary. But
// without their lowest byte they lie under 256 apart. So the second byte orders them, once it is taken
// to wrap round from the lowest key's, 0xFC, and is the top digit. The passes above it do not run.
#include "sort/radix/summary.glsl"

const uint TOO_FAR = ~0u, NO_TOP_PASS = 31u;

// From one key up to another, as far as a word holds it.
uint distance_between(Key low, Key high) {
  uvec2 distance = widen(subtract(high, low));
  return mix(0u, mix(distance.x, TOO_FAR, distance.y != 0u), less(low, high));
}

Key lowest_key(const Survey survey) { return subtract(survey.reference, Key(widen(survey.below))); }
Key highest_key(const Survey survey) { return add(survey.reference, Key(widen(survey.above))); }

// That of the top digit. The prefix sort takes no range.
uint top_pass(uint request, const Survey survey) {
  uint range = survey.below + survey.above, low_bit = key_order(request).low_bit;
  uint digit = (max(bit_width(range), low_bit + 1u) - low_bit - 1u) / DIGIT_BITS;
  uint shift = min(low_bit + digit * DIGIT_BITS, KEY_BITS - 1u);
  digit += uint(bits_from(highest_key(survey), shift) - bits_from(lowest_key(survey), shift) >= RADIX);
  bool known = survey.skipped == 0u && survey.above < TOO_FAR - survey.below && low_bit < 32u;
  return mix(NO_TOP_PASS, value_passes(request) + digit, known);
}
