// Sums across a workgroup. Every invocation must reach each call.
#include "lib/subgroup.glsl"

shared uint subgroup_sums[SUBGROUPS];

// The sum of `word` over the invocations before this one; `total` gets the sum over all.
uint workgroup_exclusive_add(uint word, out uint total) {
  uint inclusive = subgroup_inclusive_add(word);
  barrier();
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
