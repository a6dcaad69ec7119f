// Onesweep's histogram, which configs call the survey. In: the caller's elements, and a summary of
// zeros. Out: the summary, and zeros in the look-back words of the live tiles.
//
// One read counts the digits of all passes, since no pass changes how often a digit occurs. Each
// workgroup scans its own counts before it adds them: the sum of scans is the scan of the sum.
//
// In place, an odd number of passes must begin from a copy in the spare arrays. This kernel makes that
// on its way, if a small sample says that the number will be odd. A wrong guess costs only time.
//
//   ROWS      elements that an invocation loads at a time
//   MAY_COPY  1 for a sort in place
#include "block/scan.glsl"
#include "lib/sink.glsl"
#include "sort/radix/guess.glsl"

layout(push_constant) uniform Push {
  RADIX_MEMBERS
  Address keys_in;
  Address values_in;
  Address keys_spare;
  Address values_spare;
  Address summary;
  Address look_back;
  uint workgroups;
  uint look_back_tile_elements;  // 0 if the passes do not look back.
};

const uint TILE_ELEMENTS = INVOCATIONS * ROWS;
const uint COUNTS_EACH = CEIL_DIV(CEIL_DIV(max(KEY_BITS, VALUE_WORDS * 32u), DIGIT_BITS) * RADIX, INVOCATIONS);

// Keys and values take turns here, with RADIX counts for each of their digits.
shared uint counts[COUNTS_EACH * INVOCATIONS];

shared uint farthest[2];  // Below the reference, and above it.

// The keys or the values, and their passes that are counted.
struct Part {
  Field field;
  uint first_bit;
  uint first_pass;
  uint passes;
  bool takes_range;
  bool copies;
};

Part part_of(const bool of_values, uint uncounted, bool takes_range, bool copies) {
  Field field = field_of(request, of_values);
  uint begin = of_values ? 0u : value_passes(request), first = max(uncounted, begin);
  uint end = of_values ? value_passes(request) : digit_passes(request);
  return Part(field, field.low_bit + DIGIT_BITS * (first - begin), first, end - first, takes_range, copies);
}

uvec2 load_part(const Part part, uint base, uint index) {
  Source from = advance(stored_source(keys_in, values_in), base);
  if (part.field.of_value) return widen(load_value(from, index));
  return widen(map_key(key_order(request), load_key(from, index)));
}

uvec2 tied_part(const Part part, uvec2 words) {
  return part.field.of_value ? words : widen(tied(key_order(request), Key(words)));
}

uint extract_part(const Part part, const Digit digit, uvec2 words) {
  bool narrow = part.field.of_value ? VALUE_WORDS == 1u : KEY_BITS == 32u;
  return narrow ? extract(digit, words.x) : extract(digit, words);
}

void copy_tile(uint own, const bool whole, uint live, uvec2 keys[ROWS]) {
  Source from = advance(caller_source(request, keys_in, values_in), own);
  Sink to = advance(stored_sink(keys_spare, values_spare), own);
#define FOR_EACH_LIVE(r) FOR_EACH_ROW(r) if (whole || own + r * INVOCATIONS < live)
  Value values[ROWS];
  FOR_EACH_ROW(r) values[r] = position_of(from, r * INVOCATIONS);
  if (!from.makes_values) FOR_EACH_LIVE(r) values[r] = load_value(from, r * INVOCATIONS);
  FOR_EACH_LIVE(r) store_key(to, r * INVOCATIONS, Key(keys[r]));
  FOR_EACH_LIVE(r) store_value(to, r * INVOCATIONS, values[r]);
}

void count_tile(const Part part, uint first, const bool whole, uint live, inout Key lowest, inout Key highest) {
  uint own = first + invocation();
  uvec2 held[ROWS];
  FOR_EACH_ROW(r) {
    held[r] = whole ? load_part(part, own, r * INVOCATIONS) : load_part(part, 0u, min(own + r * INVOCATIONS, live - 1u));
  }
  if (part.copies) copy_tile(own, whole, live, held);
  FOR_EACH_ROW(r) held[r] = tied_part(part, held[r]);
  if (part.takes_range) FOR_EACH_ROW(r) {
    Key field = Key(held[r]) & field_mask(key_order(request));
    lowest = less(field, lowest) ? field : lowest;
    highest = less(highest, field) ? field : highest;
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

// It takes in a barrier.
void note_range(Key reference, Key lowest, Key highest) {
  atomicMax(farthest[0], distance_between(lowest, reference));
  atomicMax(farthest[1], distance_between(reference, highest));
  barrier();
  if (invocation() < 2u) atomic_max(summary, SUMMARY_DISTANCES + invocation(), farthest[invocation()]);
  if (workgroup_index() == 0u && invocation() == 0u) store(summary, SUMMARY_REFERENCE / 2u, widen(reference));
}

void survey(const Part part, uint live) {
  uvec2 reference = tied_part(part, load_part(part, 0u, 0u));
  Key first_field = Key(reference) & field_mask(key_order(request)), lowest = first_field, highest = first_field;
  if (invocation() < 2u) farthest[invocation()] = 0u;
  for (uint i = 0u; i < COUNTS_EACH; ++i) counts[i * INVOCATIONS + invocation()] = 0u;
  barrier();
  // From the end, so that the first pass begins on what is still in the cache.
  uint tiles = CEIL_DIV(live, TILE_ELEMENTS), elements = 0u;
  for (uint tile = workgroup_index(); tile < tiles; tile += workgroups) {
    uint first = (tiles - 1u - tile) * TILE_ELEMENTS;
    elements += min(live - first, TILE_ELEMENTS);
    if (live - first >= TILE_ELEMENTS) {
      count_tile(part, first, true, live, lowest, highest);
    } else {
      count_tile(part, first, false, live, lowest, highest);
    }
  }
  if (part.takes_range) {
    note_range(first_field, lowest, highest);
  } else {
    barrier();
  }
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
  uint live = own_count();
  if (live == 0u) return;
  uint skipped = skipped_digits(summary), uncounted = MAY_SKIP ? load_word(summary, SUMMARY_UNCOUNTED) : 0u;
  if (look_back_tile_elements != 0u) {
    uint words = CEIL_DIV(live, look_back_tile_elements) * RADIX, step = workgroups * INVOCATIONS;
    for (uint i = workgroup_index() * INVOCATIONS + invocation(); i < words; i += step) store(look_back, i, 0u);
  }
  if (workgroup_index() * TILE_ELEMENTS >= live) return;
  bool copies = MAY_COPY != 0 && passes_look_odd(request, stored_source(keys_in, values_in), live, skipped);
  if (copies && workgroup_index() == 0u && invocation() == 0u) store(summary, SUMMARY_COPIED, 1u);
  survey(part_of(false, uncounted, skipped == 0u, copies), live);
  if (uncounted < value_passes(request)) {
    barrier();
    survey(part_of(true, uncounted, false, false), live);
  }
}
