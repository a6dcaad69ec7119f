// Which passes run. The plan has a step for every digit, and the device leaves out those that would
// change nothing.
//
//   RUNS_PASS  the number under which the prefix sort's sorting of runs counts as a pass
#include "sort/radix/fold.glsl"

// A bit for each pass that runs. Out of place there must be some pass, and in place an even number, or
// the first would write its own input. So one may run over a constant digit, which makes it a copy.
//
// If the second of four digits is constant, it is 0b1101 out of place, and 0b1111 in place.
uint running_passes(uint request, Address summary, bool some_in_place, bool all_in_place) {
  uint running = varying_passes(summary), skipped = skipped_digits(summary);
  if (folds(request, summary)) running &= ~(1u << foldable_pass(request));
  if (skipped != 0u) {
    // The prefix keeps one pass at least, and the copy is over the highest skipped digit.
    running = max(running >> skipped, 1u) << skipped | 1u << RUNS_PASS;
    return running | uint(some_in_place && bitCount(running) % 2 == 1) << skipped - 1u;
  }
  if (running == 0u && !all_in_place) running = 1u;
  // This sets the lowest clear bit.
  if (some_in_place && bitCount(running) % 2 == 1) running |= running + 1u;
  return running;
}
