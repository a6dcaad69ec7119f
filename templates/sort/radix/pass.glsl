// What the kernels of one pass agree on: whether it runs, and from which arrays to which.
//
// Elements go back and forth between the output and a spare array, with their keys mapped, in such
// a way that the last pass that runs writes the output. No pass writes what it reads.
#include "sort/radix/digits.glsl"
#include "sort/radix/summary.glsl"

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

// The highest and the lowest of the rider's values.
uvec2 rider_bounds() {
  uvec2 words = load_word_pair(summary, SUMMARY_RIDER / 2u);
  return uvec2(words.x, 255u - words.y);
}

// If the seats tell its values apart, the carrier's pass does the rider's too.
bool takes_seats() {
  if (KEY_BITS == 32u) return false;
  uint seats = seat_mask(key_field(request)), rider = rider_pass(request);
  uvec2 bounds = rider_bounds();
  bool carrier_runs = (load_word(summary, SUMMARY_VARYING) >> rider % 16u & 2u) != 0u;
  return all(bvec4(seats != 0u, carrier_runs, rider >= skipped_digits(), bounds.x - bounds.y <= seats));
}

// A bit for each pass that runs. One over a constant digit is a copy: out of place there must be
// some pass, and in place an even number, or the first would write its own input.
uint running_passes(bool riding) {
  uint running = load_word(summary, SUMMARY_VARYING), skipped = skipped_digits();
  if (riding) running &= ~(1u << rider_pass(request));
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
  bool riding = takes_seats();
  uint running = running_passes(riding);
  live = live_count(request, count, count_address);
  digit = digit_of_pass(request, pass);
  if (riding && pass == rider_pass(request) + 1u) digit.rider_mask = seat_mask(key_field(request));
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

uint counted_below(uint own_digit) { return load_word(summary, start_index(pass, own_digit)); }

// Where a digit's elements begin, given `counted` below it. The seats hold only the rider's low bits,
// so among digits that are otherwise equal, the order wraps round from the lowest rider's seat.
uint first_index_of(uint own_digit, uint counted) {
  if (digit.rider_mask == 0u) return counted;
  uint first = own_digit & ~digit.rider_mask, end = first + digit.rider_mask + 1u;
  uint lowest = first | rider_bounds().y & digit.rider_mask;
  uint edge = own_digit >= lowest ? first : end;
  return counted - counted_below(lowest) + mix(counted_below(edge % 256u), live, edge == 256u);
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
