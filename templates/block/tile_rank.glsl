// Ranks a workgroup's tile of elements by a digit of 8 bits, and moves them to their ranks.
//
//   ROWS                   elements in each invocation
//   RANK_BY_ATOMICS        1 to try plain atomics first
//   SERVE_LANES_BACKWARDS  1 to make those atomics go wrong, for tests
//
// Each subgroup counts its digits in counters of its own. They lie digit by digit, and within a
// digit subgroup by subgroup, so one scan turns them all into first ranks.
//
// Ballots rank equal digits in their order. Atomics are faster, but do so only if the hardware
// serves lanes in order, which Vulkan does not promise: their ranks must be checked, with
// sees_unstable_ranks(). Each digit gets the same set of ranks either way.
//
// Every invocation of the workgroup must reach each call.
#include "block/scan.glsl"

const uint RADIX = 256u;
const uint TILE_ELEMENTS = INVOCATIONS * ROWS;
// Both are odd, which spreads the accesses over the banks of shared memory.
const uint COUNTER_STRIDE = SUBGROUPS | 1u;
const uint COUNTERS_EACH = CEIL_DIV(RADIX * COUNTER_STRIDE, INVOCATIONS) | 1u;

// First the counters, and then one word of each element at a time.
shared uint tile_words[max(TILE_ELEMENTS, COUNTERS_EACH * INVOCATIONS)];

#define FOR_EACH_ROW(r) [[unroll]] for (uint r = 0u; r < ROWS; ++r)

uint row_digit[ROWS];
uint row_rank[ROWS];

// Where in the tile this invocation's row r lies. Lanes hold neighbours.
uint tile_place(uint r) { return subgroup() * (LANES * ROWS) + lane() + r * LANES; }

// Places from `elements` on get the last digit, so stable ranks leave them where they are.
void pad_digits(uint elements) {
  if (elements == TILE_ELEMENTS) return;
  FOR_EACH_ROW(r) row_digit[r] = mix(RADIX - 1u, row_digit[r], tile_place(r) < elements);
}

uint counter_of(uint digit) { return digit * COUNTER_STRIDE + subgroup(); }

uint count_by_ballots(uint digit) {
  uvec2 peers = match_byte(digit);
  uint earlier_rows = tile_words[counter_of(digit)];
  uint earlier_lanes = count_lanes(peers & lanes_below());
  subgroup_barrier();
  if (earlier_lanes == 0u) tile_words[counter_of(digit)] = earlier_rows + count_lanes(peers);
  subgroup_barrier();
  return earlier_rows + earlier_lanes;
}

#if SERVE_LANES_BACKWARDS
uint count_by_atomics(uint digit) {
  uint facing = shuffle_xor(digit, LANES - 1u);
  return shuffle_xor(atomicAdd(tile_words[counter_of(facing)], 1u), LANES - 1u);
}
#else
uint count_by_atomics(uint digit) { return atomicAdd(tile_words[counter_of(digit)], 1u); }
#endif

void scan_counters() {
  uint first = invocation() * COUNTERS_EACH, sum = 0u;
  for (uint i = 0u; i < COUNTERS_EACH; ++i) sum += tile_words[first + i];
  sum = workgroup_exclusive_add(sum);
  for (uint i = 0u; i < COUNTERS_EACH; ++i) {
    uint counted = tile_words[first + i];
    tile_words[first + i] = sum;
    sum += counted;
  }
}

// From row_digit to row_rank; with `surely`, by ballots. A barrier must lie between the last use of
// tile_words and this.
void rank_tile(bool surely) {
  for (uint i = 0u; i < COUNTERS_EACH; ++i) tile_words[i * INVOCATIONS + invocation()] = 0u;
  barrier();
  if (RANK_BY_ATOMICS == 0 || surely) {
    FOR_EACH_ROW(r) row_rank[r] = count_by_ballots(row_digit[r]);
  } else {
    FOR_EACH_ROW(r) row_rank[r] = count_by_atomics(row_digit[r]);
  }
  barrier();
  scan_counters();
  barrier();
  FOR_EACH_ROW(r) row_rank[r] += tile_words[counter_of(row_digit[r])];
}

// The first rank of a digit, up to RADIX. It holds from rank_tile() until words are scattered.
uint first_rank(uint digit) {
  return mix(TILE_ELEMENTS, tile_words[digit % RADIX * COUNTER_STRIDE], digit < RADIX);
}

// Leaves each row's word in tile_words, at its rank. A barrier must come before it is read.
void scatter_words(uint words[ROWS]) {
  barrier();
  FOR_EACH_ROW(r) tile_words[row_rank[r]] = words[r];
}

// Afterwards row r holds the element whose rank is tile_place(r).
void move_to_ranks(inout uint words[ROWS]) {
  scatter_words(words);
  barrier();
  FOR_EACH_ROW(r) words[r] = tile_words[tile_place(r)];
}

void move_to_ranks(inout uvec2 pairs[ROWS]) {
  uint low[ROWS], high[ROWS];
  FOR_EACH_ROW(r) {
    low[r] = pairs[r].x;
    high[r] = pairs[r].y;
  }
  move_to_ranks(low);
  move_to_ranks(high);
  FOR_EACH_ROW(r) pairs[r] = uvec2(low[r], high[r]);
}

// Whether this invocation finds that equal digits have changed their order; if any does, rank again
// with `surely`. A tag is an element's digit above its place, so tags rise just if ranks are stable.
bool sees_unstable_ranks() {
  uint tags[ROWS];
  FOR_EACH_ROW(r) tags[r] = (row_digit[r] << 16) + tile_place(r);
  scatter_words(tags);
  barrier();
  // An odd number of neighbours for each invocation keeps the lanes in different banks.
  const uint each = ROWS | 1u;
  uint first = invocation() * each, before = tile_words[min(max(first, 1u), TILE_ELEMENTS) - 1u];
  bool unstable = false;
  [[unroll]] for (uint i = 0u; i < each; ++i) {
    uint tag = tile_words[each == ROWS ? first + i : min(first + i, TILE_ELEMENTS - 1u)];
    unstable = mix(unstable, true, before > tag);
    before = tag;
  }
  return unstable;
}
