// Which passes run, and in what order their digits go. The plan has a step for every digit, and the
// device leaves out those that would change nothing.
//
//   RUNS_PASS  the number under which the prefix sort's sorting of runs counts as a pass
#include "sort/radix/fold.glsl"
#include "sort/radix/range.glsl"

struct Schedule {
  uint running;  // A bit for each pass.
  uint top_pass;
  bool folds;
};

// With just the passes that the order needs.
Schedule least_schedule(uint request, const Survey survey) {
  uint top = top_pass(request, survey), running = survey.varying_passes & (2u << top) - 1u;
  bool folds = top == NO_TOP_PASS && may_fold(request, survey);
  if (folds) running &= ~(1u << foldable_pass(request));
  // The prefix keeps one pass at least.
  if (survey.skipped != 0u) running = max(running >> survey.skipped, 1u) << survey.skipped | 1u << RUNS_PASS;
  return Schedule(running, top, folds);
}

// Out of place there must be some pass. In place their number must be even, or the first would write its own
// input, unless the histogram kernel has copied that. So one may run that is not needed: the lowest, or in the
// prefix sort that of the highest skipped digit.
//
// If the second of four digits is constant, 0b1101 run, or in place with no copy 0b1111.
Schedule schedule_of(uint request, const Survey survey, bool some_in_place, bool all_in_place) {
  Schedule schedule = least_schedule(request, survey);
  if (schedule.running == 0u && !all_in_place) schedule.running = 1u;
  if (some_in_place && !survey.copied && bitCount(schedule.running) % 2 == 1) {
    schedule.running |= survey.skipped == 0u ? schedule.running + 1u : 1u << survey.skipped - 1u;
  }
  return schedule;
}

// Among digits that differ only in the bits of `mask`, the order begins at `lowest`, and wraps round.
struct Wrap {
  uint mask;
  uint lowest;
};

Wrap wrap_of(const Survey survey, const Schedule schedule, uint pass, const Digit digit) {
  if (pass < schedule.top_pass) return Wrap(digit.folded_mask, survey.foldable_low);
  uint lowest = extract(digit, lowest_key(survey));
  return Wrap(mix(0u, RADIX - 1u, extract(digit, highest_key(survey)) < lowest), lowest);
}

// Where the elements with `own` for their digit begin among `count`, if `counted` have a smaller one.
uint first_index_of(Address summary, uint pass, const Wrap wrap, uint own, uint counted, uint count) {
  if (wrap.mask == 0u) return counted;
  uint first = own & ~wrap.mask, lowest = first | wrap.lowest & wrap.mask;
  uint edge = own >= lowest ? first : first + wrap.mask + 1u;
  return counted - counted_below(summary, pass, lowest) +
         mix(counted_below(summary, pass, edge % RADIX), count, edge == RADIX);
}
