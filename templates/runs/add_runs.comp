// In: keys that are grouped by a field, and a table of zeros. Out: a row for each run.
//
// A sum over a run is the difference of two running sums, so only the ends of runs touch the table.
// The first key of a run subtracts the sum before it, and adds the same to the run that has just
// ended. The sums of matches and steps start afresh in each workgroup, whose last key adds what is
// left. Additions commute, so the order of workgroups does not show.
//
//   ROWS  consecutive keys for each invocation; a workgroup has fewer than 65,536
#include "block/scan.glsl"
#include "lib/source.glsl"

layout(push_constant) uniform Push {
  Address count_address;
  uint count;
  uint count_on_device;
  Address keys;
  Address table;
  uint low_bit;
  uint field_ones;
  uint match_mask_low, match_mask_high;
  uint match_value_low, match_value_high;
  uint same_mask_low, same_mask_high;
  uint differ_mask_low, differ_mask_high;
};

const uint START = 0u, COUNT = 1u, MATCHES = 2u, STEPS = 3u, COLUMNS = 4u;

#define PUSHED_KEY(name) Key(uvec2(name##_low, name##_high))

uint field_of(Key key) { return low_word(shift_right(key, low_bit)) & field_ones; }

// A tally is a number of matches, with a number of steps in its upper half.
uint tally_of(Key key, Key previous, bool in_one_run) {
  bool is_match = (key & PUSHED_KEY(match_mask)) == PUSHED_KEY(match_value);
  Key change = key ^ previous;
  bool is_step = in_one_run && (change & PUSHED_KEY(same_mask)) == Key(0u) &&
                 (change & PUSHED_KEY(differ_mask)) != Key(0u);
  return uint(is_match) | uint(is_step) << 16;
}

// `sign` is 1 or -1.
void add_to_run(uint field, int sign, uint keys_before, uint tally) {
  uvec3 sums = uvec3(keys_before, tally & 0xFFFFu, tally >> 16) * uint(sign);
  if (sums.x != 0u) atomic_add(table, field * COLUMNS + COUNT, sums.x);
  if (sums.y != 0u) atomic_add(table, field * COLUMNS + MATCHES, sums.y);
  if (sums.z != 0u) atomic_add(table, field * COLUMNS + STEPS, sums.z);
}

void main() {
  uint total = read_count(count_on_device != 0u, count_address, 0u, count);
  uint tile = workgroup_index() * INVOCATIONS * ROWS;
  if (tile >= total) return;
  uint first = tile + invocation() * ROWS;

  // key[r] comes before key[r + 1], the invocation's r-th. Past the end the last key repeats, which
  // begins no run.
  Source from = stored_source(keys, keys);
  Key key[ROWS + 1u];
  [[unroll]] for (uint r = 0u; r <= ROWS; ++r) key[r] = load_key(from, clamp(first + r, 1u, total) - 1u);

  uint tally[ROWS];
  uint own = 0u;
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    bool in_one_run = field_of(key[r + 1u]) == field_of(key[r]);
    tally[r] = first + r < total ? tally_of(key[r + 1u], key[r], in_one_run) : 0u;
    own += tally[r];
  }
  uint before = workgroup_exclusive_add(own);

  // The run at index 0 has nothing before it, so its zeros are right as they are.
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    uint field = field_of(key[r + 1u]), ended = field_of(key[r]);
    if (field != ended) {
      store(table, field * COLUMNS + START, first + r);
      add_to_run(field, -1, first + r, before);
      add_to_run(ended, 1, first + r, before);
    }
    before += tally[r];
  }
  if (invocation() == INVOCATIONS - 1u) {
    add_to_run(field_of(key[ROWS]), 1, first + ROWS >= total ? total : 0u, before);
  }
}
