// What the kernels of one pass agree on: whether it runs, and from which arrays to which.
//
// Elements go back and forth between the output and a spare array, with their keys mapped, in such
// a way that the last pass that runs writes the output. No pass writes what it reads.
#include "radix/digits.glsl"
#include "radix/summary.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
  Address keys_spare;
  Address values_spare;
  Address summary;
  Address table;  // 256 words for each tile that looks back, or else for each chunk.
  uint pass;
  uint some_in_place;
  uint all_in_place;
  uint chunks;  // The workgroups that share out the tiles.
};

uint live;
Digit digit;
uint passes_before;  // Of those that run.
bool is_first;
bool is_last;
Address keys_from, values_from, keys_to, values_to;

uint skipped_digits() { return MAY_SKIP ? load_word(summary, SUMMARY_SKIPPED) : 0u; }

// A bit for each pass that runs. One over a constant digit is a copy: out of place there must be
// some pass, and in place an even number, or the first would write its own input.
uint running_passes() {
  uint running = load_word(summary, SUMMARY_VARYING), skipped = skipped_digits();
  if (skipped != 0u) {
    running = max(running >> skipped, 1u) << skipped | 1u << RUNS_PASS;
    return running | (some_in_place & uint(bitCount(running))) << skipped - 1u;
  }
  if (running == 0u && all_in_place == 0u) running = 1u;
  if (some_in_place != 0u && bitCount(running) % 2 == 1) running |= running + 1u;
  return running;
}

// Sets all of the above, and says whether the pass runs.
bool begin_pass() {
  uint running = running_passes();
  live = live_count(request, count, count_address);
  digit = digit_of_pass(request, pass);
  passes_before = bitCount(running & (1u << pass) - 1u);
  uint passes_after = bitCount(running >> pass + 1u);
  is_first = passes_before == 0u;
  is_last = passes_after == 0u;
  bool to_output = passes_after % 2u == 0u;
  keys_to = to_output ? keys_out : keys_spare;
  values_to = to_output ? values_out : values_spare;
  keys_from = is_first ? keys_in : to_output ? keys_spare : keys_out;
  values_from = is_first ? values_in : to_output ? values_spare : values_out;
  return (running >> pass & 1u) != 0u;
}

// The request's order of keys, or else the one whose map changes nothing.
KeyOrder key_order_if(bool wanted) {
  KeyOrder order = key_order(request);
  if (!wanted) order.negative_flip = order.flip = order.offset = Key(0u);
  return order;
}

uint load_digit(uint index) {
  if (VALUE_WORDS != 0u && digit.of_value) return extract(digit, load_value(values_from, index));
  return extract(digit, map_key(key_order_if(is_first), load_key(keys_from, index)));
}

// Without look-back, the live tiles are shared out in order among the chunks. This is the first
// tile of one, and the end of the one before.
uint tiles_per_chunk(uint tile_elements) { return CEIL_DIV(CEIL_DIV(live, tile_elements), chunks); }
uint first_tile_of(uint chunk, uint tile_elements) {
  return min(chunk * tiles_per_chunk(tile_elements), CEIL_DIV(live, tile_elements));
}
