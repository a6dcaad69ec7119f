// Votes, bounds and sums across a workgroup, at one barrier each. Every invocation must reach each call.
#include "lib/workgroup.glsl"

// Calls take turns on these, so that a slow invocation can still read the last call's answer.
shared uint vote_marks[2];
shared uint bound_words[3][2];  // The complement of the lowest, and the highest.
uint votes_held;
uint bounds_turn;

// A barrier must follow.
void begin_votes() {
  votes_held = 0u;
  bounds_turn = 0u;
  if (invocation() < 2u) {
    vote_marks[invocation()] = 0u;
    bound_words[0][invocation()] = 0u;
  }
}

// Gathers the subgroup's words, where that is cheap, into the lanes that speak for it.
// sum_before() is workgroup_exclusive_add(), but a barrier must lie between two calls.
#if EMULATED_SUBGROUPS || (EXPERIMENT & 1)
uint gather_max(uint word) { return word; }
uint gather_add(uint word) { return word; }
bool speaks() { return true; }
uint sum_before(uint word, out uint total) { return workgroup_exclusive_add(word, total); }
#else
uint gather_max(uint word) { if ((EXPERIMENT & 4) != 0) subgroupBarrier(); return subgroupMax(word); }
uint gather_add(uint word) { if ((EXPERIMENT & 4) != 0) subgroupBarrier(); return subgroupAdd(word); }
bool speaks() { return subgroupElect(); }
uint sum_before(uint word, out uint total) {
  if ((EXPERIMENT & 4) != 0) subgroupBarrier();
  uint inclusive = subgroupInclusiveAdd(word), before = 0u, every = 0u;
  if (lane() == LANES - 1u) subgroup_sums[subgroup()] = inclusive;
  barrier();
  [[unroll]] for (uint first = 0u; first < SUBGROUPS; first += LANES) {
    uint other = first + lane(), sum = subgroup_sums[min(other, SUBGROUPS - 1u)];
    before += mix(0u, sum, other < subgroup());
    every += mix(0u, sum, other < SUBGROUPS);
  }
  total = subgroupAdd(every);
  return subgroupAdd(before) + inclusive - word;
}
#endif

uint sum_before(uint word) {
  uint total;
  return sum_before(word, total);
}

bool workgroup_any(bool vote) {
  ++votes_held;
  if (gather_max(uint(vote)) != 0u && speaks()) atomicMax(vote_marks[votes_held % 2u], votes_held);
  barrier();
  return vote_marks[votes_held % 2u] == votes_held;
}

void workgroup_bounds(inout uint lowest, inout uint highest) {
  uint turn = bounds_turn;
  bounds_turn = turn == 2u ? 0u : turn + 1u;
  lowest = gather_max(~lowest);
  highest = gather_max(highest);
  if (speaks()) {
    atomicMax(bound_words[turn][0], lowest);
    atomicMax(bound_words[turn][1], highest);
  }
  if (invocation() < 2u) bound_words[bounds_turn][invocation()] = 0u;
  barrier();
  lowest = ~bound_words[turn][0];
  highest = bound_words[turn][1];
}
