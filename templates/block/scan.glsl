// Prefix sums across a workgroup. Every invocation must reach each call.
#include "lib/memory.glsl"
#include "lib/subgroup.glsl"

shared uint subgroup_sums[SUBGROUPS];

// The sum of `word` over the invocations before this one; `total` gets the sum over all. A barrier must
// lie between two calls.
uint workgroup_exclusive_add(uint word, out uint total) {
  uint inclusive = subgroup_inclusive_add(word);
  if (lane() == LANES - 1u) subgroup_sums[subgroup()] = inclusive;
  barrier();
  // Every subgroup scans the sums for itself, LANES at a time, which saves a barrier.
  uint before = 0u;
  total = 0u;
  [[unroll]] for (uint first = 0u; first < SUBGROUPS; first += LANES) {
    uint sum = 0u;
    if (first + lane() < SUBGROUPS) sum = subgroup_sums[first + lane()];
    uint through = total + subgroup_inclusive_add(sum);
    uint mine = shuffle(through - sum, subgroup() % LANES);
    if (subgroup() - first < LANES) before = mine;
    total = shuffle(through, LANES - 1u);
  }
  return before + inclusive - word;
}

uint workgroup_exclusive_add(uint word) {
  uint total;
  return workgroup_exclusive_add(word, total);
}

// Scans counters, of which each invocation has a stretch of neighbours. `FOR_EACH_OWN` is a loop over
// that stretch, and `counter` the one at hand. `visit` then runs for each, with its count in `counted`
// and the sum of all earlier ones in `before`. This turns counts into starts:
//
//   SCAN_COUNTERS(for (uint i = first; i < end; ++i), counts[i], counts[i] = before)
//
// A barrier must come before, and one lies between the counters' first reads and the visits. An odd
// length of the stretches spreads the invocations over the banks of shared memory. It is a macro because
// GLSL cannot pass a shared array.
#define SCAN_COUNTERS(FOR_EACH_OWN, counter, visit) \
  {                                                 \
    uint before = 0u;                               \
    FOR_EACH_OWN before += counter;                 \
    before = workgroup_exclusive_add(before);       \
    FOR_EACH_OWN {                                  \
      uint counted = counter;                       \
      visit;                                        \
      before += counted;                            \
    }                                               \
  }

// Replaces each of an array's `count` words with `before` plus the words before it. Returns what would
// follow the last.
uint scan_in_place(Address array, uint count, uint before) {
  for (uint first = 0u; first < count; first += INVOCATIONS) {
    uint index = first + invocation(), total;
    uint sum = before + workgroup_exclusive_add(index < count ? load_word(array, index) : 0u, total);
    if (index < count) store(array, index, sum);
    before += total;
    barrier();
  }
  return before;
}
