// In: elements, and indices. Out: the element at each index, or zeros if there is none.
//
// An element is `element_units` units of 1, 2 or 4 words. Neighbouring invocations take neighbouring
// units of the output, so stores are coalesced, and so are the loads within an element.
//
// A small element wastes most of a cache line, unless others want that line before it is evicted. So a sweep
// holds many indices, and serves them one window of the input after another. Workgroups that run together are
// then mostly in the same window. Only the speed depends on that.
//
//   ROWS         units for each invocation in a turn
//   SWEEP_WORDS  words for each invocation in a turn of a sweep; 0 if there are no sweeps
#include "lib/words.glsl"

layout(push_constant) uniform Push {
  Address count_address;
  Address elements_in;
  Address indices;
  Address elements_out;
  uint count;
  uint count_on_device;
  uint input_count;
  uint unit_words;
  uint element_units;
  uint workgroups;
  uint sweep_above;  // A live count. None passes it if the units have 4 words.
  uint window_units;
};

const uint MOST_ROWS = max(ROWS, SWEEP_WORDS);
const uint NO_UNIT = ~0u;

// `rows` is a constant.
#define FOR_ROWS(r, rows) [[unroll]] for (uint r = 0u; r < MOST_ROWS; ++r) if (r < rows)

// The unit of the input for each of the invocation's places, which begin at `first`.
void find_units(uint first, uint end, const uint rows, out uint from[MOST_ROWS]) {
  uint element[MOST_ROWS], part[MOST_ROWS], index[MOST_ROWS];
  FOR_ROWS(r, rows) {
    element[r] = min(first + r * INVOCATIONS, end - 1u);
    part[r] = 0u;
  }
  if (element_units > 1u) {
    FOR_ROWS(r, rows) {
      uint place = element[r];
      element[r] = place / element_units;
      part[r] = place - element[r] * element_units;
    }
  }
  FOR_ROWS(r, rows) index[r] = read_word(indices, element[r]);
  FOR_ROWS(r, rows) from[r] = mix(NO_UNIT, index[r] * element_units + part[r], index[r] < input_count);
}

#define LOAD_AT_ONCE(rows) FOR_ROWS(r, rows) if (from[r] != NO_UNIT) read_unit(elements_in, from[r], units[r]);

// If a tile's first and last indices are close, so are most likely the others, and one window takes them all.
uint window_for(uint first, uint end) {
  uint one = read_word(indices, first / element_units), other = read_word(indices, (end - 1u) / element_units);
  return mix(window_units, NO_UNIT, max(one, other) - min(one, other) < window_units / 16u);
}

// Without the barrier, some subgroups would run windows ahead.
#define LOAD_BY_WINDOWS(rows)                                                                   \
  uint window = window_for(tile_first, min(tile_first + INVOCATIONS * (rows), end));            \
  [[dont_unroll]] for (uint start = 0u; start < input_count * element_units; start += window) { \
    FOR_ROWS(r, rows) if (from[r] - start < window) read_unit(elements_in, from[r], units[r]);  \
    barrier();                                                                                  \
  }

#define MOVE_TILES(Unit, rows, LOAD)                                                                             \
  for (uint tile = workgroup_index(); tile < CEIL_DIV(end, INVOCATIONS * (rows)); tile += workgroups) {          \
    uint tile_first = tile * INVOCATIONS * (rows), first = tile_first + gl_LocalInvocationIndex;                 \
    uint from[MOST_ROWS];                                                                                        \
    find_units(first, end, rows, from);                                                                          \
    Unit units[MOST_ROWS];                                                                                       \
    FOR_ROWS(r, rows) units[r] = Unit(0u);                                                                       \
    LOAD(rows)                                                                                                   \
    FOR_ROWS(r, rows) if (first + r * INVOCATIONS < end) store(elements_out, first + r * INVOCATIONS, units[r]); \
  }

void main() {
  uint live = read_count(count_on_device != 0u, count_address, 0u, count), end = live * element_units;
#if SWEEP_WORDS
  if (live > sweep_above) {
    if (unit_words == 1u) MOVE_TILES(uint, SWEEP_WORDS, LOAD_BY_WINDOWS)
    if (unit_words == 2u) MOVE_TILES(uvec2, SWEEP_WORDS / 2u, LOAD_BY_WINDOWS)
    return;
  }
#endif
  if (unit_words == 1u) MOVE_TILES(uint, ROWS, LOAD_AT_ONCE)
  if (unit_words == 2u) MOVE_TILES(uvec2, ROWS, LOAD_AT_ONCE)
  if (unit_words == 4u) MOVE_TILES(uvec4, ROWS, LOAD_AT_ONCE)
}
