// In: elements, and indices. Out: the element at each index, or zeros if there is none.
//
// An element is `element_units` units of 1, 2 or 4 words. Neighbouring invocations take neighbouring
// units of the output, so stores are coalesced, and so are the loads within an element.
//
//   ROWS  units for each invocation in a turn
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
};

const uint TILE_UNITS = INVOCATIONS * ROWS;
const uint NO_UNIT = ~0u;

// The unit of the input for each of the invocation's places, which begin at `first`.
void find_units(uint first, uint end, out uint from[ROWS]) {
  uint element[ROWS], part[ROWS], index[ROWS];
  FOR_EACH_ROW(r) {
    element[r] = min(first + r * INVOCATIONS, end - 1u);
    part[r] = 0u;
  }
  if (element_units > 1u) {
    FOR_EACH_ROW(r) {
      uint place = element[r];
      element[r] = place / element_units;
      part[r] = place - element[r] * element_units;
    }
  }
  FOR_EACH_ROW(r) index[r] = read_word(indices, element[r]);
  FOR_EACH_ROW(r) from[r] = mix(NO_UNIT, index[r] * element_units + part[r], index[r] < input_count);
}

#define MOVE_UNITS(Unit)                                                                                      \
  {                                                                                                           \
    Unit units[ROWS];                                                                                         \
    FOR_EACH_ROW(r) {                                                                                         \
      units[r] = Unit(0u);                                                                                    \
      if (from[r] != NO_UNIT) read_unit(elements_in, from[r], units[r]);                                      \
    }                                                                                                         \
    FOR_EACH_ROW(r) if (first + r * INVOCATIONS < end) store(elements_out, first + r * INVOCATIONS, units[r]); \
  }

void main() {
  uint end = read_count(count_on_device != 0u, count_address, 0u, count) * element_units;
  for (uint tile = workgroup_index(); tile < CEIL_DIV(end, TILE_UNITS); tile += workgroups) {
    uint first = tile * TILE_UNITS + gl_LocalInvocationIndex, from[ROWS];
    find_units(first, end, from);
    if (unit_words == 1u) MOVE_UNITS(uint)
    if (unit_words == 2u) MOVE_UNITS(uvec2)
    if (unit_words == 4u) MOVE_UNITS(uvec4)
  }
}
