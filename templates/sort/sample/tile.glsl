// A tile of ROWS elements an invocation, and the search for their buckets. There is at most one
// bucket for each invocation. An element's bucket is the number of splitters that are not above it.
//
// A guide divides the splitters' range of keys evenly, and says how many lie before each division.
// The search then covers only as many splitters as the fullest division has.
#include "sort/sample/cells.glsl"
#include "sort/sample/order.glsl"

const uint TILE_KEYS = ROWS * INVOCATIONS;

// The cells hold each word of the splitters, then the guide, then a tally for each bucket.
const uint GUIDE = SPLITTER_WORDS * INVOCATIONS;
const uint TALLIES = GUIDE + GUIDE_ROWS * INVOCATIONS;

Key key[ROWS];
Value value[ROWS];
uint tie[ROWS];
uint place[ROWS];

// The keys are not mapped yet, so that nothing waits for these loads.
void load_tile(uint first, uint live) {
  uint own = first + invocation();
  Source from = advance(input_source(), own);
  FOR_EACH_ROW(r) {
    key[r] = Key(0u);
    tie[r] = own + r * INVOCATIONS;
    value[r] = Value(tie[r]);
    if (item(r) < live) key[r] = load_key(from, r * INVOCATIONS);
  }
  if (!makes_values()) {
    FOR_EACH_ROW(r) if (item(r) < live) value[r] = load_value(from, r * INVOCATIONS);
  }
}

uvec2 shared_words(uint first_word, uint words, uint splitter) {
  uint cell = first_word * INVOCATIONS + splitter;
  return uvec2(words > 0u ? cells[cell] : 0u, words > 1u ? cells[cell + INVOCATIONS] : 0u);
}
Key splitter_key(uint splitter) { return Key(shared_words(0u, KEY_WORDS, splitter)); }

uint splitter_count;
Key guide_low;
Key guide_high;
uint guide_shift;
shared uint fullest_division;

uint division_of(Key field) {
  if (less(guide_high, field)) field = guide_high;
  if (less(field, guide_low)) field = guide_low;
  return low_word(shift_right(subtract(field, guide_low), guide_shift));
}

// Invocation j brings the splitter after bucket j. This also clears the tallies.
void share_splitters(Splitter own) {
  splitter_count = buckets - 1u;
  [[unroll]] for (uint w = 0u; w < KEY_WORDS; ++w) cells[item(w)] = widen(own.key)[w];
  [[unroll]] for (uint w = 0u; w < VALUE_WORDS; ++w) cells[item(KEY_WORDS + w)] = widen(own.value)[w];
  cells[item(SPLITTER_WORDS - 1u)] = own.tie;
  clear_cells(GUIDE, GUIDE_ROWS + 1u, GUIDE_ROWS + 1u);
  if (invocation() == 0u) fullest_division = 0u;
  barrier();

  guide_low = splitter_key(0u);
  guide_high = splitter_key(max(splitter_count, 1u) - 1u);
  uvec2 range = widen(subtract(guide_high, guide_low));
  int range_bits = 1 + (range.y != 0u ? 32 + findMSB(range.y) : findMSB(range.x));
  guide_shift = uint(max(range_bits - findMSB(GUIDE_ROWS * INVOCATIONS), 0));
  if (invocation() < splitter_count) atomicAdd(cells[GUIDE + division_of(own.key)], 1u);
  barrier();
  atomicMax(fullest_division, counts_to_spans(GUIDE, GUIDE_ROWS, GUIDE_ROWS));
  barrier();
}

bool reaches_splitter(uint splitter, Key field, Value own_value, uint own_tie) {
  Key bound = splitter_key(splitter);
  bool reaches = less(bound, field);
  if (bound == field) {
    Value bound_value = Value(shared_words(KEY_WORDS, VALUE_WORDS, splitter));
    reaches = cells[(SPLITTER_WORDS - 1u) * INVOCATIONS + splitter] <= own_tie;
    if (compares_values && bound_value != own_value) reaches = less(bound_value, own_value);
  }
  return reaches;
}

// Maps the keys and tallies the buckets. Each `place` is then a bucket, and from bit 16 on a slot in
// the tile's share of it.
void tally_tile(uint live) {
  FOR_EACH_ROW(r) {
    key[r] = map_key(input_order, key[r]);
    place[r] = span_start(cells[GUIDE + division_of(key[r] & compared_bits)]);
  }
  [[dont_unroll]] for (uint left = fullest_division; left > 0u; left /= 2u) {
    FOR_EACH_ROW(r) {
      uint further = min(place[r] + (left + 1u) / 2u, splitter_count);
      if (reaches_splitter(further - 1u, key[r] & compared_bits, value[r], tie[r])) place[r] = further;
    }
  }
  FOR_EACH_ROW(r) if (item(r) < live) place[r] |= atomicAdd(cells[TALLIES + place[r]], 1u) << 16;
}

// Stores the loaded tile where it came from, grouped by bucket, and notes each bucket's piece of it.
void split_tile(uint first, uint live, Splitter own) {
  share_splitters(own);
  tally_tile(live);
  barrier();
  counts_to_spans(TALLIES, 1u, 1u);
  if (invocation() < buckets) {
    store(pieces, workgroup_index() * max_buckets + invocation(), cells[TALLIES + invocation()]);
  }
  barrier();
  FOR_EACH_ROW(r) place[r] = span_start(cells[TALLIES + (place[r] & 0xFFFFu)]) + (place[r] >> 16);

  uint at = first + invocation();
  Sink to = advance(stored_sink(keys_out, values_out), at);
  MOVE(FOR_EACH_ROW, live, place, key, KEY_WORDS)
  FOR_EACH_ROW(r) if (item(r) < live) store_key(to, r * INVOCATIONS, key[r]);
  MOVE(FOR_EACH_ROW, live, place, value, VALUE_WORDS)
  FOR_EACH_ROW(r) if (item(r) < live) store_value(to, r * INVOCATIONS, value[r]);
  if (carries_positions) {
    MOVE(FOR_EACH_ROW, live, place, tie, 1u)
    FOR_EACH_ROW(r) if (item(r) < live) store(advance(positions, at), r * INVOCATIONS, tie[r]);
  }
}
