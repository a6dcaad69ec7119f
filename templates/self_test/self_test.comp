// Writes HOTSORT_SELF_TEST_PASSED if subgroups are what the other kernels take them for. They must be
// full, LANES wide and numbered without gaps: some drivers report more lanes than they run. Then their
// operations, and a ranking made of them, must be right on data that no compiler can foresee: some
// drivers go wrong only on ballots that differ from lane to lane.
#include "block/tile_rank.glsl"
#include "lib/scramble.glsl"

layout(push_constant) uniform Push {
  Address verdict;
  uint seed;
};

const uint PASSED = 0x600Du;
const uint TRIALS = EMULATED_SUBGROUPS != 0 ? 0u : 3u;  // Those use no operation of the driver's.

shared uint claims[INVOCATIONS];  // How many sound invocations claim each index.
shared uint faults;

void expect(bool holds) {
  if (!holds) atomicAdd(faults, 1u);
}

void test_shape() {
  bool full = count_lanes(ballot(true)) == LANES;
  bool numbered = subgroup_inclusive_add(1u) == lane() + 1u;
  bool wide = shuffle_xor(invocation(), LANES - 1u) == (invocation() ^ (LANES - 1u));
  if (full && numbered && wide && invocation() < INVOCATIONS) atomicAdd(claims[invocation()], 1u);
  barrier();
  expect(claims[gl_LocalInvocationIndex] == 1u);
}

// Any invocation can work out any other's word, with no subgroup operation.
uint word_of(uint trial, uint index) { return scramble(seed + trial * TILE_ELEMENTS + index); }

void test_operations(uint trial) {
  uint first = subgroup() * LANES, own = word_of(trial, invocation()), sum = 0u;
  uvec2 odd_lanes = uvec2(0u);
  [[dont_unroll]] for (uint other = 0u; other < LANES; ++other) {
    uint word = word_of(trial, first + other);
    sum += other <= lane() ? word : 0u;
    odd_lanes |= shift_left(uvec2(word & 1u, 0u), other);
  }
  uint mask = word_of(trial, first) % LANES;
  expect(all(bvec4(ballot((own & 1u) != 0u) == odd_lanes, subgroup_inclusive_add(own) == sum,
                   shuffle(own, own % LANES) == word_of(trial, first + own % LANES),
                   shuffle_xor(own, mask) == word_of(trial, first + (lane() ^ mask)))));
}

// The first trial has all digits, and each later one more ties.
uint digit_of(uint trial, uint place) {
  return word_of(trial, place) & (trial == 0u ? RADIX - 1u : trial == 1u ? 0xA5u : 0x42u);
}

void test_ranking(uint trial) {
  uint digits[ROWS], ranks[ROWS];
  FOR_EACH_ROW(r) digits[r] = digit_of(trial, tile_place(r));
  rank_tile(digits, TILE_ELEMENTS, false, ranks);
  [[dont_unroll]] for (uint place = 0u; place < TILE_ELEMENTS; ++place) {
    uint digit = digit_of(trial, place);
    FOR_EACH_ROW(r) ranks[r] -= uint(digit < digits[r] + uint(place < tile_place(r)));
  }
  FOR_EACH_ROW(r) expect(ranks[r] == 0u);
  barrier();
}

void main() {
  claims[gl_LocalInvocationIndex] = 0u;
  if (gl_LocalInvocationIndex == 0u) faults = 0u;
  barrier();
  test_shape();
  barrier();
  // With another shape, the ranking would reach outside shared memory.
  uint trials = faults == 0u ? TRIALS : 0u;
  barrier();
  [[dont_unroll]] for (uint trial = 0u; TRIALS > 0u && trial < trials; ++trial) {
    test_operations(trial);
    test_ranking(trial);
  }
  barrier();
  if (gl_LocalInvocationIndex == 0u) store(verdict, 0u, faults == 0u ? PASSED : 0u);
}
