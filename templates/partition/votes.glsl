// Votes and bounds across a workgroup, at one barrier each. Every invocation must reach each call.
#include "lib/subgroup.glsl"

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
#if EMULATED_SUBGROUPS
uint gather_max(uint word) { return word; }
bool speaks() { return true; }
#else
uint gather_max(uint word) { return subgroupMax(word); }
bool speaks() { return lane() == 0u; }
#endif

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
