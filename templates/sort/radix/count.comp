// In: the elements as the last pass left them. Out: in the table, for each digit and live chunk,
// how many of the chunk's elements have that digit.
//
//   ROWS  as in the scatter, whose tiles these are
#include "sort/radix/pass.glsl"

const uint TILE_ELEMENTS = INVOCATIONS * ROWS;

shared uint counts[256];

void main() {
  if (!begin_pass()) return;
  uint chunk = workgroup_index(), own = gl_LocalInvocationIndex;
  uint first = first_tile_of(chunk, TILE_ELEMENTS), end = first_tile_of(chunk + 1u, TILE_ELEMENTS);
  if (first == end) return;

  for (uint i = own; i < 256u; i += INVOCATIONS) counts[i] = 0u;
  barrier();
  for (uint tile = first; tile < end; ++tile) {
    uint base = tile * TILE_ELEMENTS + own;
    uint held[ROWS];
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) held[r] = load_digit(min(base + r * INVOCATIONS, live - 1u));
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) atomicAdd(counts[held[r]], uint(base + r * INVOCATIONS < live));
  }
  barrier();
  for (uint i = own; i < 256u; i += INVOCATIONS) store(table, i * chunks + chunk, counts[i]);
}
