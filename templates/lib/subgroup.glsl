// Subgroup operations, native or through shared memory. Because of the second, every invocation of
// the workgroup must reach each call, as it must a barrier.
//
// Lanes need not follow gl_LocalInvocationIndex, so kernels index by invocation().
#include "lib/kernel.glsl"

const uint SUBGROUPS = INVOCATIONS / LANES;

#if EMULATED_SUBGROUPS

uint lane() { return gl_LocalInvocationIndex % LANES; }
uint subgroup() { return gl_LocalInvocationIndex / LANES; }

shared uint lane_words[INVOCATIONS];

void offer_to_lanes(uint word) {
  barrier();
  lane_words[gl_LocalInvocationIndex] = word;
  barrier();
}

uint shuffle(uint word, uint from_lane) {
  offer_to_lanes(word);
  return lane_words[subgroup() * LANES + from_lane];
}

uint shuffle_xor(uint word, uint lane_mask) { return shuffle(word, lane() ^ lane_mask); }

uint subgroup_inclusive_add(uint word) {
  offer_to_lanes(word);
  [[unroll]] for (uint other = 0u; other < LANES; ++other) {
    word += other < lane() ? lane_words[subgroup() * LANES + other] : 0u;
  }
  return word;
}

uvec2 ballot(bool vote) {
  offer_to_lanes(uint(vote));
  uvec2 votes = uvec2(0u);
  [[unroll]] for (uint other = 0u; other < LANES; ++other) {
    uint bit = lane_words[subgroup() * LANES + other] << other % 32u;
    votes |= other < 32u ? uvec2(bit, 0u) : uvec2(0u, bit);
  }
  return votes;
}

// Orders the subgroup's accesses to shared memory.
void subgroup_barrier() { barrier(); }

#else

#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require

uint lane() { return gl_SubgroupInvocationID; }
uint subgroup() { return gl_SubgroupID; }

// Only 32-bit words: wider shuffles need a feature that no SPIR-V capability shows.
uint shuffle(uint word, uint from_lane) { return subgroupShuffle(word, from_lane); }
uint shuffle_xor(uint word, uint lane_mask) { return subgroupShuffleXor(word, lane_mask); }
uint subgroup_inclusive_add(uint word) { return subgroupInclusiveAdd(word); }

uvec2 ballot(bool vote) {
  uvec4 votes = subgroupBallot(vote);
  return uvec2(votes.x, LANES > 32u ? votes.y : 0u);
}

void subgroup_barrier() { subgroupBarrier(); }

#endif

uint invocation() { return subgroup() * LANES + lane(); }

// Ballots are lanes 0 to 31 in x, and the rest in y.
uint count_lanes(uvec2 lanes) { return uint(bitCount(lanes.x) + bitCount(lanes.y)); }
uvec2 lanes_below() {
  if (LANES <= 32u || lane() < 32u) return uvec2((1u << lane()) - 1u, 0u);
  return uvec2(~0u, (1u << (lane() - 32u)) - 1u);
}
