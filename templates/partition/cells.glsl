// CELLS words of shared memory, which each phase of a kernel uses in its own way. Elements stay in
// registers and pass through one word at a time, so a block takes the same room at any width.
//
// Every invocation must reach each call.
#include "lib/key.glsl"
#include "partition/votes.glsl"

shared uint cells[CELLS + 3u];

// The element of a block that this invocation holds in row r.
uint item(uint r) { return r * INVOCATIONS + invocation(); }

void clear_cells(uint first, uint rows) {
  [[unroll]] for (uint r = 0u; r < rows; ++r) cells[first + item(r)] = 0u;
}

// For a scan in which each invocation takes `run` neighbouring cells: the sum of those before its own.
uint sum_before_run(uint first, uint run) {
  uint sum = 0u;
  [[unroll]] for (uint r = 0u; r < run; ++r) sum += cells[first + invocation() * run + r];
  return sum_before(sum);
}

// Makes counts into spans: the sum of the counts before, and from bit 16 on the count itself.
// Returns the largest count that this invocation saw.
uint counts_to_spans(uint first, uint run) {
  uint before = sum_before_run(first, run), largest = 0u;
  [[unroll]] for (uint r = 0u; r < run; ++r) {
    uint cell = first + invocation() * run + r, size = cells[cell];
    cells[cell] = before | size << 16;
    before += size;
    largest = max(largest, size);
  }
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
