// The prefix sort's choice. In: what sample_runs found. Out: a clear summary, which says how many
// digits to skip. Any number gives the same result.
//
//   SAMPLE_PAIRS   all the pairs of one sample
//   MOST_PAIRS, SAMPLE_VARIES  as in sample_runs
//   RUN_PER_PASS   the length of runs whose sorting costs as much as a pass
//   SKIP_DIGITS    for tests: if not 0, that many whatever the samples say
#include "sort/radix/summary.glsl"

layout(push_constant) uniform Push {
  RADIX_MEMBERS
  Address seed;
  Address findings;
  Address summary;
  uint samples;
  uint words;
  uint some_in_place;
};

const uint MOST_DIGITS = CEIL_DIV(uint(KEY_BITS), DIGIT_BITS) + CEIL_DIV(VALUE_WORDS * 32u, DIGIT_BITS);
const uint TOO_LONG = 0xFFFFu;

shared uint pairs[MOST_DIGITS];
shared uint varying_digits;

// The length of the run that an element lies in, as a mean over the elements.
uint mean_run(uint skipped, uint live) {
  uint high, low;
  umulExtended(pairs[skipped], CEIL_DIV(live, samples), high, low);
  return high != 0u ? TOO_LONG : clamp(low / SAMPLE_PAIRS, 1u, TOO_LONG);
}

// Costs are in lengths of runs. A round of short_runs compares a little over two digits, and elements
// that tie in those need more rounds.
uint best_skip(uint digits, uint live) {
  const uint least_cost = RUN_PER_PASS * 3u / 4u, tie_cost = 3u, longest = RUN_PER_PASS * 3u / 2u;
  uint best = 0u;
  int best_gain = 0;
  [[unroll]] for (uint skipped = 1u; skipped < MOST_DIGITS; ++skipped) {
    uint run = mean_run(skipped, live), ties = mean_run(max(skipped, 2u) - 2u, live) - 1u;
    uint saved = RUN_PER_PASS * uint(bitCount(varying_digits & (1u << skipped) - 1u));
    int gain = int(saved - least_cost - run - tie_cost * ties);
    if (skipped < digits && run <= longest && gain > best_gain) {
      best = skipped;
      best_gain = gain;
    }
  }
  return best;
}

void main() {
  uint live = own_count(), own = gl_LocalInvocationIndex;
  if (live == 0u) return;
  uint digits = digit_passes(request);
  if (own < MOST_DIGITS) pairs[own] = 0u;
  if (own == 0u) varying_digits = 0u;
  barrier();
  for (uint i = own; i < samples * digits; i += INVOCATIONS) {
    uint finding = load_word(findings, i);
    atomicAdd(pairs[i % digits], min(finding & ~SAMPLE_VARIES, MOST_PAIRS));
    atomicOr(varying_digits, finding / SAMPLE_VARIES << i % digits);
  }
  for (uint i = own; i < words; i += INVOCATIONS) {
    if (i != SUMMARY_SKIPPED && i != SUMMARY_UNCOUNTED) store(summary, i, 0u);
  }
  barrier();
  if (own != 0u) return;

  uint skipped = SKIP_DIGITS != 0u ? min(SKIP_DIGITS, digits - 1u) : best_skip(digits, live);
  store(summary, SUMMARY_SKIPPED, skipped);
  // In place, the highest skipped digit may be needed to make the number of passes even.
  store(summary, SUMMARY_UNCOUNTED, skipped - min(skipped, some_in_place));
  // The next sort with this scratch takes other samples.
  atomic_add(seed, 0u, 1u);
}
