// Maxima and bounds across a workgroup, at one barrier each. Every invocation must reach each call.
//
// They are plain atomics: lib/subgroup.glsl says why there is no reduction. Spreading the atomics over
// several words gains nothing on an H100.
#include "lib/subgroup.glsl"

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

// Of numbers below 65,536.
uint workgroup_max(uint number) {
  ++max_calls;
  atomicMax(max_words[max_calls % 2u], max_calls << 16 | number);
  barrier();
  return max_words[max_calls % 2u] & 0xFFFFu;
}

void workgroup_bounds(inout uint lowest, inout uint highest) {
  uint turn = bounds_turn;
  bounds_turn = turn == 2u ? 0u : turn + 1u;
  atomicMax(bound_words[turn][0], ~lowest);
  atomicMax(bound_words[turn][1], highest);
  if (invocation() < 2u) bound_words[bounds_turn][invocation()] = 0u;
  barrier();
  lowest = ~bound_words[turn][0];
  highest = bound_words[turn][1];
}
