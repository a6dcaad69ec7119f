// Which passes run, and in what order their digits go. The plan has a step for every digit, and the
// device leaves out those that would change nothing.
//
//   RUNS_PASS  the number under which the prefix sort's sorting of runs counts as a pass
#include "sort/radix/fold.glsl"
#include "sort/radix/range.glsl"

bool folds(uint request, const Survey survey) {
  return may_fold(request, survey) && top_pass(request, survey) == NO_TOP_PASS;
}

// A bit for each pass that the order needs.
uint needed_passes(uint request, const Survey survey) {
  uint needed = survey.varying_passes & (2u << top_pass(request, survey)) - 1u;
  if (folds(request, survey)) needed &= ~(1u << foldable_pass(request));
  // The prefix keeps one pass at least.
  return survey.skipped == 0u ? needed : max(needed >> survey.skipped, 1u) << survey.skipped | 1u << RUNS_PASS;
}

// Out of place there must be some pass. In place their number must be even, or the first would write its own
// input, unless the histogram kernel has copied that. So one may run that is not needed: the lowest, or in the
// prefix sort that of the highest skipped digit.
//
// If the second of four digits is constant, it is 0b1101, or in place with no copy 0b1111.
uint running_passes(uint request, const Survey survey, bool some_in_place, bool all_in_place) {
  uint running = needed_passes(request, survey);
  if (running == 0u && !all_in_place) running = 1u;
  if (!some_in_place || survey.copied || bitCount(running) % 2 == 0) return running;
  return running | (survey.skipped == 0u ? running + 1u : 1u << survey.skipped - 1u);
}

// Among digits that differ only in the bits of `mask`, the order begins at `lowest`, and wraps round.
struct Wrap {
  uint mask;
  uint lowest;
};

Wrap wrap_of(uint request, const Survey survey, uint pass) {
  Digit digit = digit_of_pass(request, pass, folds(request, survey));
  uint lowest = extract(digit, lowest_key(survey));
  bool wraps = pass >= top_pass(request, survey) && extract(digit, highest_key(survey)) < lowest;
  return wraps ? Wrap(RADIX - 1u, lowest) : Wrap(digit.folded_mask, survey.foldable_low);
}

// Where the elements with `own` for their digit begin among `count`, if `counted` have a smaller one.
uint first_index_of(Address summary, uint pass, const Wrap wrap, uint own, uint counted, uint count) {
  if (wrap.mask == 0u) return counted;
  uint first = own & ~wrap.mask, lowest = first | wrap.lowest & wrap.mask;
  uint edge = own >= lowest ? first : first + wrap.mask + 1u;
  return counted - counted_below(summary, pass, lowest) +
         mix(counted_below(summary, pass, edge % RADIX), count, edge == RADIX);
}
