// Subgroup operations, native or through shared memory. Because of the second, every invocation of
// the workgroup must reach each call, as it must a barrier.
//
// Lanes need not follow gl_LocalInvocationIndex, so kernels index by invocation().
//
// There is no reduction here, and the generator refuses one: on NVIDIA's driver it can break a large
// kernel. Take a scan and shuffle its last lane, or use atomics on shared memory.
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

uvec2 lanes_offering(uint word) {
  uvec2 lanes = uvec2(0u);
  [[unroll]] for (uint other = 0u; other < LANES; ++other) {
    uint bit = uint(lane_words[subgroup() * LANES + other] == word) << other % 32u;
    lanes |= other < 32u ? uvec2(bit, 0u) : uvec2(0u, bit);
  }
  return lanes;
}

uvec2 ballot(bool vote) {
  offer_to_lanes(uint(vote));
  return lanes_offering(1u);
}

// The lanes that hold the same byte as this one. This is unrolled for each row, so reading every
// lane's word would be slow to compile. Instead, the words of each 32 lanes take their ballots for
// the 16 low nibbles and the 16 high ones.
uvec2 match_byte(uint byte) {
  uint low = subgroup() * LANES + byte % 16u, high = subgroup() * LANES + 16u + byte / 16u;
  offer_to_lanes(0u);
  atomicOr(lane_words[low + (lane() & 32u)], 1u << lane() % 32u);
  atomicOr(lane_words[high + (lane() & 32u)], 1u << lane() % 32u);
  barrier();
  return uvec2(lane_words[low] & lane_words[high],
               LANES > 32u ? lane_words[low + 32u] & lane_words[high + 32u] : 0u);
}

// The lanes that hold the same number as this one. It has at most `bits` bits, a constant up to 16.
uvec2 match(uint number, const uint bits) {
  if (LANES < 32u) {
    offer_to_lanes(number);
    return lanes_offering(number);
  }
  return bits <= 8u ? match_byte(number) : match_byte(number & 0xFFu) & match_byte(number >> 8);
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

uvec2 match(uint number, const uint bits) {
  uvec2 lanes = ballot(true);
  [[unroll]] for (uint bit = 0u; bit < bits; ++bit) {
    bool set = (number & 1u << bit) != 0u;
    lanes &= ballot(set) ^ mix(~0u, 0u, set);
  }
  return lanes;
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
