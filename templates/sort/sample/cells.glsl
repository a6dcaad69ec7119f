// CELLS words of shared memory, which each phase of a kernel uses in its own way. Elements stay in
// registers and pass through one word at a time, so a block takes the same room at any width.
//
// Every invocation must reach each call.
#include "block/scan.glsl"
#include "lib/key.glsl"
#include "sort/sample/votes.glsl"

shared uint cells[CELLS + 3u];  // The ranking reads a little past a group.

// The element of a block that this invocation holds in row r.
uint item(uint r) { return r * INVOCATIONS + invocation(); }

// The first `used` of `most` rows, where `most` is a constant, and `used` is odd or equals it. They
// share a test in twos, so that their waits can overlap.
#define FOR_ROWS(r, most, used) \
  [[unroll]] for (uint r = 0u; r < most; ++r) if (r == 0u || (r - 1u | 1u) < used)

void clear_cells(uint first, uint most, uint used) { FOR_ROWS(r, most, used) cells[first + item(r)] = 0u; }

// Makes counts into spans: the sum of the counts before, and from bit 16 on the count itself. Each
// invocation takes `used` neighbouring cells, and returns the largest count among them.
uint counts_to_spans(uint first, uint most, uint used) {
  uint largest = 0u, own = first + invocation() * used;
  SCAN_COUNTERS(FOR_ROWS(r, most, used), cells[own + r],
                (cells[own + r] = before | counted << 16, largest = max(largest, counted)))
  return largest;
}
uint span_start(uint span) { return span & 0xFFFFu; }
uint span_size(uint span) { return span >> 16; }

// Moves word `w` of each of the first `live` items to the item that `places` names.
#define MOVE_WORD(FOR_EACH, live, places, array, w)                      \
  barrier();                                                             \
  FOR_EACH(r) if (item(r) < live) cells[places[r]] = widen(array[r])[w]; \
  barrier();                                                             \
  FOR_EACH(r) set_word(array[r], w, cells[item(r)]);

#define MOVE(FOR_EACH, live, places, array, words)                 \
  if (words > 0u) { MOVE_WORD(FOR_EACH, live, places, array, 0u) } \
  if (words > 1u) { MOVE_WORD(FOR_EACH, live, places, array, 1u) }

void set_word(inout uint words, uint w, uint word) { words = word; }
void set_word(inout uvec2 words, uint w, uint word) { words[w] = word; }
