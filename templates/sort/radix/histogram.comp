// Onesweep's histogram, which configs call the survey. In: the caller's elements, and a summary of
// zeros. Out: the summary, and zeros in the look-back words of the live tiles.
//
// One read counts the digits of all passes, since no pass changes how often a digit occurs. Each
// workgroup scans its own counts before it adds them: the sum of scans is the scan of the sum.
//
//   ROWS  elements that an invocation loads at a time
#include "block/scan.glsl"
#include "lib/source.glsl"
#include "sort/radix/fold.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address summary;
  Address look_back;
  uint workgroups;
  uint look_back_tile_elements;  // 0 if the passes do not look back.
};

const uint TILE_ELEMENTS = INVOCATIONS * ROWS;
const uint COUNTS_EACH = CEIL_DIV(CEIL_DIV(max(KEY_BITS, VALUE_WORDS * 32u), DIGIT_BITS) * RADIX, INVOCATIONS);

// Keys and values take turns here, with RADIX counts for each of their digits.
shared uint counts[COUNTS_EACH * INVOCATIONS];

// The keys or the values, and their passes that are counted.
struct Part {
  Field field;
  uint first_bit;
  uint first_pass;
  uint passes;
};

Part part_of(const bool of_values, uint uncounted) {
  Field field = field_of(request, of_values);
  uint begin = of_values ? 0u : value_passes(request), first = max(uncounted, begin);
  uint end = of_values ? value_passes(request) : digit_passes(request);
  return Part(field, field.low_bit + DIGIT_BITS * (first - begin), first, end - first);
}

uvec2 load_part(const Part part, uint base, uint index) {
  Source from = advance(stored_source(keys_in, values_in), base);
  if (part.field.of_value) return widen(load_value(from, index));
  return widen(map_key(key_order(request), load_key(from, index)));
}

uint extract_part(const Part part, const Digit digit, uvec2 words) {
  bool narrow = part.field.of_value ? VALUE_WORDS == 1u : KEY_BITS == 32u;
  return narrow ? extract(digit, words.x) : extract(digit, words);
}

void count_tile(const Part part, uint first, const bool whole, uint live) {
  uint own = first + invocation();
  uvec2 held[ROWS];
  FOR_EACH_ROW(r) {
    held[r] = whole ? load_part(part, own, r * INVOCATIONS) : load_part(part, 0u, min(own + r * INVOCATIONS, live - 1u));
  }
  uint first_count = 0u;
  for (uint bit = part.first_bit; bit < part.field.end_bit; bit += DIGIT_BITS, first_count += RADIX) {
    // Counted as if it folds. If it does not, the spare bits only split the counts of each digit.
    Digit digit = digit_at(part.field, bit, true);
    FOR_EACH_ROW(r) {
      uint index = first_count + extract_part(part, digit, held[r]);
      if (whole || own + r * INVOCATIONS < live) atomicAdd(counts[index], 1u);
    }
  }
}

// A digit varies if some element differs in it from `reference`, which all workgroups share.
void note_varying_passes(const Part part, uvec2 reference, uint elements) {
  if (invocation() >= part.passes) return;
  uint pass = part.first_pass + invocation(), equal = 0u;
  uint first = invocation() * RADIX + extract_part(part, digit_of_pass(request, pass, false), reference);
  uint splits = digit_of_pass(request, pass, true).folded_mask;
  for (uint split = 0u; split <= splits; ++split) equal += counts[first + split];
  if (equal != elements) atomic_or(summary, SUMMARY_VARYING, 1u << pass);
}

// From the scanned counts.
void note_foldable_bounds(const Part part, uint elements) {
  uint counted = foldable_pass(request) - part.first_pass;
  for (uint digit = invocation(); digit < RADIX; digit += INVOCATIONS) {
    uint below = counts[counted * RADIX + digit] - counted * elements;
    uint up_to = counts[counted * RADIX + digit + 1u] - counted * elements;
    if (below < elements && up_to == elements) atomic_max(summary, SUMMARY_FOLDABLE, digit);
    if (below == 0u && up_to > 0u) atomic_max(summary, SUMMARY_FOLDABLE + 1u, RADIX - 1u - digit);
  }
}

void survey(const Part part, uint live) {
  uvec2 reference = load_part(part, 0u, 0u);
  for (uint i = 0u; i < COUNTS_EACH; ++i) counts[i * INVOCATIONS + invocation()] = 0u;
  barrier();
  // From the end, so that the first pass begins on what is still in the cache.
  uint tiles = CEIL_DIV(live, TILE_ELEMENTS), elements = 0u;
  for (uint tile = workgroup_index(); tile < tiles; tile += workgroups) {
    uint first = (tiles - 1u - tile) * TILE_ELEMENTS;
    elements += min(live - first, TILE_ELEMENTS);
    if (live - first >= TILE_ELEMENTS) {
      count_tile(part, first, true, live);
    } else {
      count_tile(part, first, false, live);
    }
  }
  barrier();
  note_varying_passes(part, reference, elements);
  uint own = invocation() * COUNTS_EACH;
  SCAN_COUNTERS(for (uint i = 0u; i < COUNTS_EACH; ++i), counts[own + i], counts[own + i] = before)
  barrier();
  // The scan ran on through all digits, and each has counted every element once.
  for (uint i = invocation(); i < part.passes * RADIX; i += INVOCATIONS) {
    atomic_add(summary, start_index(part.first_pass, i), counts[i] - i / RADIX * elements);
  }
  if (spare_bits(part.field) != 0u && foldable_pass(request) >= part.first_pass) note_foldable_bounds(part, elements);
}

void main() {
  uint live = live_count(request, count, count_address);
  uint uncounted = MAY_SKIP ? load_word(summary, SUMMARY_UNCOUNTED) : 0u;
  if (look_back_tile_elements != 0u) {
    uint words = CEIL_DIV(live, look_back_tile_elements) * RADIX, step = workgroups * INVOCATIONS;
    for (uint i = workgroup_index() * INVOCATIONS + invocation(); i < words; i += step) store(look_back, i, 0u);
  }
  if (workgroup_index() * TILE_ELEMENTS >= live) return;
  survey(part_of(false, uncounted), live);
  if (uncounted < value_passes(request)) {
    barrier();
    survey(part_of(true, uncounted), live);
  }
}
