// In: the caller's elements, and a summary of zeros. Out: the summary, and zeros in the look-back
// words of the live tiles.
//
// One read counts the digits of all passes, since no pass changes how often a digit occurs. Each
// workgroup scans its own counts before it adds them: the sum of scans is the scan of the sum.
//
//   ROWS  elements that an invocation loads at a time
#include "block/scan.glsl"
#include "sort/radix/digits.glsl"
#include "sort/radix/summary.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address summary;
  Address look_back;
  uint workgroups;
  uint look_back_tile_elements;  // 0 if the passes do not look back.
};

const uint BLOCK_ELEMENTS = INVOCATIONS * ROWS;
const uint COUNTS_EACH = CEIL_DIV(max(KEY_BITS, VALUE_WORDS * 32u) / 8u * 256u, INVOCATIONS);

// Keys and values take turns here, with 256 counts for each of their digits.
shared uint counts[COUNTS_EACH * INVOCATIONS];

uint uncounted;

uint end_pass(bool of_values) { return value_passes(request) + (of_values ? 0u : key_passes(request)); }
uint first_pass(bool of_values) { return max(uncounted, of_values ? 0u : value_passes(request)); }
uint pass_count(bool of_values) { return end_pass(of_values) - first_pass(of_values); }

uvec2 load_part(bool of_values, uint base, uint index) {
  if (of_values) return widen(load_value(advance_values(values_in, base), index));
  return widen(map_key(key_order(request), load_key(advance_keys(keys_in, base), index)));
}

uint extract_part(bool of_values, Digit digit, uvec2 words) {
  bool narrow = of_values ? VALUE_WORDS == 1u : KEY_BITS == 32u;
  return narrow ? extract(digit, words.x) : extract(digit, words);
}

void count_block(bool of_values, uint first, bool whole, uint live) {
  uint own = first + invocation();
  uvec2 held[ROWS];
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    held[r] = whole ? load_part(of_values, own, r * INVOCATIONS)
                    : load_part(of_values, 0u, min(own + r * INVOCATIONS, live - 1u));
  }
  Field field = of_values ? value_field(request) : key_field(request);
  uint first_bit = field.low_bit + 8u * (first_pass(of_values) - (of_values ? 0u : value_passes(request)));
  for (uint bit = first_bit; bit < field.end_bit; bit += 8u) {
    Digit digit = digit_at(field, bit);
    if (bit == 32u) digit.rider_mask = seat_mask(field);
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
      uint index = (bit - first_bit) / 8u * 256u + extract_part(of_values, digit, held[r]);
      if (whole || own + r * INVOCATIONS < live) atomicAdd(counts[index], 1u);
    }
  }
}

// From the scanned counts.
void add_rider_bounds(uint elements) {
  uint counted = rider_pass(request) - first_pass(false);
  for (uint rider = invocation(); rider < 256u; rider += INVOCATIONS) {
    uint below = counts[counted * 256u + rider] - counted * elements;
    uint up_to = counts[counted * 256u + rider + 1u] - counted * elements;
    if (below < elements && up_to == elements) atomic_max(summary, SUMMARY_RIDER, rider);
    if (below == 0u && up_to > 0u) atomic_max(summary, SUMMARY_RIDER + 1u, 255u - rider);
  }
}

// A digit varies if some element differs in it from `sample`, which all workgroups share.
void add_to_summary(bool of_values, uvec2 sample_words, uint elements) {
  uint seats = of_values ? 0u : seat_mask(key_field(request));
  uint first = invocation() * COUNTS_EACH, sum = 0u;
  for (uint i = 0u; i < COUNTS_EACH; ++i) sum += counts[first + i];
  sum = workgroup_exclusive_add(sum);
  if (invocation() < pass_count(of_values)) {
    uint pass = first_pass(of_values) + invocation();
    uint digit = extract_part(of_values, digit_of_pass(request, pass), sample_words);
    uint last_seat = pass == rider_pass(request) + 1u ? seats : 0u, equal = 0u;
    for (uint seat = 0u; seat <= last_seat; ++seat) equal += counts[invocation() * 256u + digit + seat];
    if (equal != elements) atomic_or(summary, SUMMARY_VARYING, 1u << pass);
  }
  barrier();
  for (uint i = 0u; i < COUNTS_EACH; ++i) {
    uint counted = counts[first + i];
    counts[first + i] = sum;
    sum += counted;
  }
  barrier();
  // The scan ran on through all digits, and each has counted every element once.
  for (uint i = invocation(); i < pass_count(of_values) * 256u; i += INVOCATIONS) {
    atomic_add(summary, start_index(first_pass(of_values), i), counts[i] - i / 256u * elements);
  }
  if (seats != 0u && rider_pass(request) >= uncounted) add_rider_bounds(elements);
}

void survey(bool of_values, uint live) {
  uvec2 sample_words = load_part(of_values, 0u, 0u);
  for (uint i = 0u; i < COUNTS_EACH; ++i) counts[i * INVOCATIONS + invocation()] = 0u;
  barrier();
  // From the end, so that the first pass begins on what is still in the cache.
  uint blocks = CEIL_DIV(live, BLOCK_ELEMENTS), elements = 0u;
  for (uint block = workgroup_index(); block < blocks; block += workgroups) {
    uint first = (blocks - 1u - block) * BLOCK_ELEMENTS;
    elements += min(live - first, BLOCK_ELEMENTS);
    if (live - first >= BLOCK_ELEMENTS) {
      count_block(of_values, first, true, live);
    } else {
      count_block(of_values, first, false, live);
    }
  }
  barrier();
  add_to_summary(of_values, sample_words, elements);
}

void main() {
  uint live = live_count(request, count, count_address);
  uncounted = MAY_SKIP ? load_word(summary, SUMMARY_UNCOUNTED) : 0u;
  if (look_back_tile_elements != 0u) {
    uint words = CEIL_DIV(live, look_back_tile_elements) * 256u, step = workgroups * INVOCATIONS;
    for (uint i = workgroup_index() * INVOCATIONS + invocation(); i < words; i += step) store(look_back, i, 0u);
  }
  if (workgroup_index() * BLOCK_ELEMENTS >= live) return;
  survey(false, live);
  if (uncounted < value_passes(request)) {
    barrier();
    survey(true, live);
  }
}
