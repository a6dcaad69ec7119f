// Maxima, bounds and sums across a workgroup, at one barrier each. Every invocation must reach each
// call.
//
// No loop of the partition sort has a length that differs between invocations. After such a loop,
// a subgroup's lanes need not come together again before its next operation.
#include "lib/workgroup.glsl"

// Calls take turns on these, so that a slow invocation can still read the last call's answer.
shared uint max_words[2];       // The number of the call, above the answer.
shared uint bound_words[3][2];  // The complement of the lowest, and the highest.
uint max_calls;
uint bounds_turn;

// A barrier must follow. It serves for 65,535 calls.
void begin_votes() {
  max_calls = 0u;
  bounds_turn = 0u;
  if (invocation() < 2u) {
    max_words[invocation()] = 0u;
    bound_words[0][invocation()] = 0u;
  }
}

// The first two gather the subgroup's words, where that is cheap, into the lanes that speak for it.
// sum_before() is workgroup_exclusive_add(), but a barrier must lie between two calls.
#if EMULATED_SUBGROUPS || (EXPERIMENT & 1)
uint gather_max(uint word) { return word; }
uint gather_add(uint word) { return word; }
bool speaks() { return true; }
uint sum_before(uint word, out uint total) { return workgroup_exclusive_add(word, total); }
#else
uint gather_max(uint word) { return subgroupMax(word); }
uint gather_add(uint word) { return subgroupAdd(word); }
bool speaks() { return subgroupElect(); }
uint sum_before(uint word, out uint total) {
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

// Of numbers below 65,536.
uint workgroup_max(uint number) {
  ++max_calls;
  number = gather_max(number);
  if (speaks()) atomicMax(max_words[max_calls % 2u], max_calls << 16 | number);
  barrier();
  return max_words[max_calls % 2u] & 0xFFFFu;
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
