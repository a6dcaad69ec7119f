// A guess at the number of passes, from a survey of a few evenly spaced elements. Every workgroup comes
// to the same.
#include "sort/radix/schedule.glsl"

const uint GUESSED_FROM = min(INVOCATIONS, 128u);

shared uint guessed[5];  // As a Survey's `varying_passes`, `foldable_high`, `foldable_low`, `below` and `above`.

// Every invocation must reach this, once.
bool passes_look_odd(uint request, const Source from, uint live, uint skipped) {
  uint index = min(invocation(), GUESSED_FROM - 1u) * (live / GUESSED_FROM);
  KeyOrder order = key_order(request);
  Key reference = compared_bits(order, map_key(order, load_key(from, 0u)));
  Key field = compared_bits(order, map_key(order, load_key(from, index)));
  Value value_changes = Value(0u);
  if (ties_by_value(request)) value_changes = load_value(from, 0u) ^ load_value(from, index);
  if (invocation() < 5u) guessed[invocation()] = 0u;
  barrier();
  if (invocation() < GUESSED_FROM) {
    uint varying_passes = 0u, foldable = low_word(field) >> 32u - DIGIT_BITS;
    for (uint pass = 0u; pass < digit_passes(request); ++pass) {
      varying_passes |= uint(extract(digit_of_pass(request, pass, false), field ^ reference, value_changes) != 0u) << pass;
    }
    atomicOr(guessed[0], varying_passes);
    atomicMax(guessed[1], foldable);
    atomicMax(guessed[2], ~foldable);
    atomicMax(guessed[3], distance_between(field, reference));
    atomicMax(guessed[4], distance_between(reference, field));
  }
  barrier();
  Survey sampled = Survey(guessed[0], skipped, guessed[1], ~guessed[2], reference, guessed[3], guessed[4], false);
  return bitCount(needed_passes(request, sampled)) % 2 == 1;
}
