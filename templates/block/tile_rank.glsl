// Ranks a tile stably by a digit, as CUB's BlockRadixRank does, and moves words to their ranks.
//
//   RANK_BY_ATOMICS        1 to try plain atomics first
//   SERVE_LANES_BACKWARDS  1 to make those atomics go wrong, for tests
//
// Each subgroup counts its digits in counters of its own. They lie digit by digit, and within a
// digit subgroup by subgroup, so one scan turns them all into first ranks.
//
// Ballots rank equal digits in their order. Atomics are faster, but do so only if the hardware
// serves lanes in order, which Vulkan does not promise. So their ranks are checked, and a tile that
// fails takes a second turn of the caller's loop, by ballots. Each digit has the same set of ranks in
// both turns. The workgroup then keeps to ballots, so such hardware costs it one turn in all.
//
//   rank_tile(digits, elements, by_ballots, ranks);
//   check_ranks(digits, ranks, elements);
//   barrier();
//   repairing = must_repair(by_ballots);
//   by_ballots = by_ballots || repairing;
//
// Every invocation of the workgroup must reach each call.
#include "block/digit.glsl"
#include "block/scan.glsl"
#include "block/tile.glsl"

// Both are odd, which spreads the accesses over the banks of shared memory.
const uint COUNTER_STRIDE = SUBGROUPS | 1u;
const uint COUNTERS_EACH = CEIL_DIV(RADIX * COUNTER_STRIDE, INVOCATIONS) | 1u;

// First the counters, and then one word of each element at a time.
shared uint tile_words[max(TILE_ELEMENTS, COUNTERS_EACH * INVOCATIONS)];
shared uint ranks_are_unstable;

uint counter_of(uint digit) { return digit * COUNTER_STRIDE + subgroup(); }

uint count_by_ballots(uint digit) {
  uvec2 peers = match(digit, DIGIT_BITS);
  uint earlier_rows = tile_words[counter_of(digit)];
  uint earlier_lanes = count_lanes(peers & lanes_below());
  subgroup_barrier();
  if (earlier_lanes == 0u) tile_words[counter_of(digit)] = earlier_rows + count_lanes(peers);
  subgroup_barrier();
  return earlier_rows + earlier_lanes;
}

uint count_by_atomics(uint digit) {
  if (SERVE_LANES_BACKWARDS == 0) return atomicAdd(tile_words[counter_of(digit)], 1u);
  uint facing = shuffle_xor(digit, LANES - 1u);
  return shuffle_xor(atomicAdd(tile_words[counter_of(facing)], 1u), LANES - 1u);
}

// Ballots for every row would be half of a kernel that hardly ever runs them. So this loops, and the rows
// take turns in the first place.
void count_in_little_code(uint digits[ROWS], out uint ranks[ROWS]) {
  ranks = digits;
  [[dont_unroll]] for (uint turn = 0u; turn < ROWS; ++turn) {
    uint counted = count_by_ballots(ranks[0]);
    [[unroll]] for (uint r = 1u; r < ROWS; ++r) ranks[r - 1u] = ranks[r];
    ranks[ROWS - 1u] = counted;
  }
}

// A barrier must lie between the last use of tile_words and this.
void rank_tile(uint digits[ROWS], uint elements, bool by_ballots, out uint ranks[ROWS]) {
  [[unroll]] for (uint i = 0u; i < COUNTERS_EACH; ++i) tile_words[i * INVOCATIONS + invocation()] = 0u;
  barrier();
  if (RANK_BY_ATOMICS != 0 && invocation() == 0u) ranks_are_unstable = 0u;
  // All subgroups take part in ballots: lanes part there, and are promised to meet again only in a
  // branch of the whole workgroup.
  bool ballots = RANK_BY_ATOMICS == 0 || by_ballots;
  bool counts = SERVE_LANES_BACKWARDS != 0 ? true : ballots || takes_part(elements);
  if (RANK_BY_ATOMICS == 0) {
    FOR_EACH_ROW(r) ranks[r] = count_by_ballots(digits[r]);
  } else if (ballots) {
    count_in_little_code(digits, ranks);
  } else if (counts) {
    FOR_EACH_ROW(r) ranks[r] = count_by_atomics(digits[r]);
  } else {
    FOR_EACH_ROW(r) ranks[r] = tile_place(r);
  }
  barrier();
  uint first = invocation() * COUNTERS_EACH;
  SCAN_COUNTERS([[unroll]] for (uint i = 0u; i < COUNTERS_EACH; ++i), tile_words[first + i],
                tile_words[first + i] = before)
  barrier();
  if (counts) FOR_EACH_ROW(r) ranks[r] += tile_words[counter_of(digits[r])];
}

// Places from `elements` on get the last digit, so stable ranks leave them where they are.
void take_digits(Tile tile, const Digit digit, const KeyOrder order, uint elements, out uint digits[ROWS]) {
  if (VALUE_WORDS != 0u && digit.of_value) {
    FOR_EACH_ROW(r) digits[r] = extract(digit, tile.value[r]);
  } else {
    FOR_EACH_ROW(r) digits[r] = extract(digit, tied(order, tile.key[r]));
  }
  if (elements < TILE_ELEMENTS) FOR_EACH_ROW(r) digits[r] = mix(RADIX - 1u, digits[r], tile_place(r) < elements);
}

// The first rank of a digit, up to RADIX. It holds from rank_tile() until words are scattered.
uint first_rank(uint digit) {
  return mix(TILE_ELEMENTS, tile_words[digit % RADIX * COUNTER_STRIDE], digit < RADIX);
}

// Leaves each row's word in tile_words, at its rank. A barrier must come before, and after.
void scatter_words(uint words[ROWS], uint ranks[ROWS], uint elements) {
  FOR_EACH_HELD_ROW(r, elements) tile_words[ranks[r]] = words[r];
}

// For a caller that has a cheaper check than check_ranks().
void note_unstable_ranks(bool seen) {
  if (RANK_BY_ATOMICS != 0 && seen) atomicOr(ranks_are_unstable, 1u);
}

// Notes whether tile_words fails to rise. A barrier must come before.
void check_rising(uint elements) {
  if (!works_on(elements)) return;
  // An odd number of neighbours for each invocation keeps the lanes in different banks.
  const uint each = ROWS | 1u;
  uint first = invocation() * each, last = held_places(elements) - 1u;
  uint before = tile_words[min(max(first, 1u) - 1u, last)];
  bool falling = false;
  [[unroll]] for (uint i = 0u; i < each; ++i) {
    uint word = tile_words[each == ROWS ? first + i : min(first + i, last)];
    falling = mix(falling, true, before > word);
    before = word;
  }
  note_unstable_ranks(falling);
}

// An element's tag is its digit above its place, so tags rise just if the ranks are stable. With 8 bits,
// digit 0x2A at place 5 has the tag 0x2A000005. It overwrites tile_words, after a barrier of its own.
void check_ranks(uint digits[ROWS], uint ranks[ROWS], uint elements) {
  if (RANK_BY_ATOMICS == 0) return;
  barrier();
  FOR_EACH_HELD_ROW(r, elements) tile_words[ranks[r]] = (digits[r] << 32u - DIGIT_BITS) + tile_place(r);
  barrier();
  check_rising(elements);
}

// A barrier must lie between the check and this.
bool must_repair(bool by_ballots) { return RANK_BY_ATOMICS != 0 && !by_ballots && ranks_are_unstable != 0u; }

// Afterwards row r holds the word whose rank is tile_place(r). A barrier must come before; it ends with
// one.
void move_to_ranks(inout uint words[ROWS], uint ranks[ROWS], uint elements) {
  scatter_words(words, ranks, elements);
  barrier();
  FOR_EACH_HELD_ROW(r, elements) words[r] = tile_words[tile_place(r)];
  barrier();
}

// The reverse: afterwards row r holds the word that was at origins[r]. The barriers are the same.
void move_from_origins(inout uint words[ROWS], uint origins[ROWS], uint elements) {
  FOR_EACH_HELD_ROW(r, elements) tile_words[tile_place(r)] = words[r];
  barrier();
  FOR_EACH_HELD_ROW(r, elements) words[r] = tile_words[origins[r]];
  barrier();
}

// Both, for pairs of words.
#define MOVE_PAIRS(move)                                                 \
  void move(inout uvec2 pairs[ROWS], uint places[ROWS], uint elements) { \
    uint low[ROWS], high[ROWS];                                          \
    FOR_EACH_ROW(r) {                                                    \
      low[r] = pairs[r].x;                                               \
      high[r] = pairs[r].y;                                              \
    }                                                                    \
    move(low, places, elements);                                         \
    move(high, places, elements);                                        \
    FOR_EACH_ROW(r) pairs[r] = uvec2(low[r], high[r]);                   \
  }
MOVE_PAIRS(move_to_ranks)
MOVE_PAIRS(move_from_origins)
