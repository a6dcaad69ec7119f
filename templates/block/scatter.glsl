// Moves tiles to their places for one pass of a radix sort. A tile takes these steps:
//
//   rank_elements()  ranks it by the digit, which gives each digit's run in it
//   reorder_tile()   puts it in the order of its ranks, and frees its registers for the next
//   place_run()      says where each run goes; a barrier must follow
//   store_runs()     stores each run as neighbours; a barrier must follow
//
// If the tile must_repair() then, it is loaded again and takes all steps but place_run() once more.
// scatter_chunk() is such a loop. Every invocation of the workgroup must reach each call.
//
//   PREFETCH  1 to load the next tile while this one is stored
#include "block/digit_count.glsl"
#include "block/tile_rank.glsl"

const bool ONE_WORD = STORED_BITS == 32u && VALUE_WORDS == 0u;

struct Ranking {
  uint elements;
  uint digit[ROWS];
  uint rank[ROWS];
  uint run_rank[OWNED];  // The first of each owned digit.
  uint run_length[OWNED];
};

// A tile in the order of its ranks. The keys' low words are in tile_words.
struct Reordered {
  uint high_word[ROWS];
  Value value[ROWS];
};

// Also maps the keys of the tile, which begins at element `first`.
void rank_elements(const Pass pass, uint first, bool by_ballots, inout Tile tile, out Ranking ranking) {
  ranking.elements = min(pass.end - first, TILE_ELEMENTS);
  if (pass.maps_keys) FOR_EACH_ROW(r) tile.key[r] = map_key(pass.order, tile.key[r]);
  take_digits(tile, pass.digit, pass.order, ranking.elements, ranking.digit);
  rank_tile(ranking.digit, ranking.elements, by_ballots, ranking.rank);
  FOR_EACH_OWNED(k) {
    ranking.run_rank[k] = first_rank(owned_digit(k));
    ranking.run_length[k] = first_rank(owned_digit(k) + 1u) - ranking.run_rank[k];
  }
}

// A whole key with no value shows no ties, so all that a pass must do is to leave the keys in the
// order of their digits so far. If such a key is one word, it serves as its own tag, and is checked as
// it is stored.
bool keys_are_tags(const Pass pass, uint elements) {
  return ONE_WORD && all(bvec3(compares_all(pass.order), pass.digit.mask == RADIX - 1u, elements == TILE_ELEMENTS));
}

// It takes in a barrier.
void reorder_tile(const Pass pass, Tile tile, Ranking ranking, out Reordered reordered) {
  uint low_words[ROWS];
  FOR_EACH_ROW(r) {
    low_words[r] = low_word(tile.key[r]);
    reordered.high_word[r] = top_word(tile.key[r]);
    reordered.value[r] = tile.value[r];
  }
  if (!keys_are_tags(pass, ranking.elements)) check_ranks(ranking.digit, ranking.rank, TILE_ELEMENTS);
  barrier();
  if (VALUE_WORDS != 0u) move_to_ranks(reordered.value, ranking.rank, TILE_ELEMENTS);
  if (KEY_BITS == 64u) move_to_ranks(reordered.high_word, ranking.rank, TILE_ELEMENTS);
  scatter_words(low_words, ranking.rank, TILE_ELEMENTS);
}

// The run of owned digit k, whose first rank is `run_rank`, is to begin at `index`.
void place_run(uint k, uint run_rank, uint index) { digit_words[owned_digit(k)] = index - run_rank; }

uint index_of_rank(uint digit, uint rank) { return digit_words[digit] + rank; }

// Each place has the same digit in a repair, in which an invocation overwrites only what it wrote itself.
void store_and_check_keys(const Pass pass) {
  KeyOrder order = order_if(pass.unmaps_keys, pass.order);
  uint ignored_bits = 32u - DIGIT_BITS - pass.digit.shift;
  bool falling = false;
  FOR_EACH_ROW(r) {
    uint place = tile_place(r), key = tile_words[place];
    uint before = tile_words[r == 0u ? max(place, 1u) - 1u : place - 1u];
    falling = mix(falling, true, before << ignored_bits > key << ignored_bits);
    store(pass.to.keys, index_of_rank(extract(pass.digit, key), place), unmap_key(order, Key(key)));
  }
  note_unstable_ranks(falling);
}

#if NARROW_KEYS
// Neighbours in the tile that have one digit are neighbours in the output, so this stores two keys as a word.
// What that leaves at the ends of a run is for store_run_ends().
void store_ranked_key(const Pass pass, const Sink to, const KeyOrder order, uint elements, uint place, uint index, Key key) {
  Key next = tile_words[min(place + 1u, TILE_ELEMENTS - 1u)];
  bool has_next = all(bvec2(place + 1u < elements, digit_of_mapped(pass, next) == digit_of_mapped(pass, key)));
  if (pass.digit.of_value) {
    store_key(to, index, unmap_key(order, key));
  } else if (all(bvec2(has_next, !is_high_half(to.keys, index)))) {
    store_two_keys(to, index, unmap_key(order, key), unmap_key(order, next));
  }
}

void store_run_ends(const Pass pass, Ranking ranking) {
  KeyOrder order = order_if(pass.unmaps_keys, pass.order);
  FOR_EACH_OWNED(k) {
    uint begin = ranking.run_rank[k], end = min(begin + ranking.run_length[k], ranking.elements);
    if (begin < end && !pass.digit.of_value) {
      uint first = index_of_rank(owned_digit(k), begin), last = first + end - 1u - begin;
      if (is_high_half(pass.to.keys, first)) store_key(pass.to, first, unmap_key(order, tile_words[begin]));
      if (!is_high_half(pass.to.keys, last)) store_key(pass.to, last, unmap_key(order, tile_words[end - 1u]));
    }
  }
}
#else
void store_ranked_key(const Pass pass, const Sink to, const KeyOrder order, uint elements, uint place, uint index, Key key) {
  store_key(to, index, unmap_key(order, key));
}

void store_run_ends(const Pass pass, Ranking ranking) {}
#endif

// `plain` is a constant.
void store_rows(const Pass pass, uint elements, Reordered reordered, const bool plain) {
  KeyOrder order = order_if(pass.unmaps_keys && (!plain || HAS_RECORDS), pass.order);
  Sink to = plain ? stored_sink(pass.to.keys, pass.to.values) : pass.to;
  uint index[ROWS];
  FOR_EACH_ROW(r) {
    uint place = tile_place(r);
    Key key = Key(uvec2(tile_words[place], reordered.high_word[r]));
    uint digit = plain ? digit_of_mapped(pass, key) : digit_of_mapped(pass, key, reordered.value[r]);
    index[r] = index_of_rank(digit, place);
    if (plain || place < elements) store_ranked_key(pass, to, order, plain ? TILE_ELEMENTS : elements, place, index[r], key);
  }
  // One array after the other is faster than both in turns.
  FOR_EACH_ROW(r) if (plain || tile_place(r) < elements) store_value(to, index[r], reordered.value[r]);
}

void store_records(const Pass pass, uint elements, Reordered reordered) {
  // Only the caller's own records can take the last pass.
  KeyOrder order = order_if(mix(false, pass.unmaps_keys, in_records()), pass.order);
  FOR_EACH_ROW(r) {
    uint place = tile_place(r);
    Key key = Key(tile_words[place]);
    Address record = record_at(pass.to_records, index_of_rank(digit_of_mapped(pass, key, reordered.value[r]), place));
    if (place < elements) store_record(record, 0u, unmap_key(order, key), reordered.value[r]);
  }
}

void store_runs(const Pass pass, Ranking ranking, bool by_ballots, Reordered reordered) {
  uint elements = ranking.elements;
  if (NARROW_KEYS != 0 && !must_repair(by_ballots)) store_run_ends(pass, ranking);
  // Most tiles are whole, are sorted by their keys, and store those as they are. Beside records, only
  // the last pass comes to that.
  bool keeps_keys = (!pass.unmaps_keys || pass.order.flip == Key(0u) || HAS_RECORDS) && pass.to.takes_keys;
  bool plain = !ONE_WORD && elements == TILE_ELEMENTS && !pass.digit.of_value && keeps_keys && pass.to.takes_values;
  if (keys_are_tags(pass, elements)) {
    store_and_check_keys(pass);
  } else if (!must_repair(by_ballots) && takes_part(elements)) {
    if (pass.to_records.used) {
      store_records(pass, elements, reordered);
    } else if (plain) {
      store_rows(pass, elements, reordered, true);
    } else {
      store_rows(pass, elements, reordered, false);
    }
  }
}

void load_live_tile(const Pass pass, uint first, inout Tile tile) {
  if (first < pass.end && takes_part(pass.end - first)) load_pass_tile(pass, first, tile);
}

// A whole tile needs no bounds, and can come in two halves: first what the ranking wants first.
// unpack_whole_keys() must follow.
void load_half_tile(const Pass pass, uint first, const bool second, inout Tile tile) {
  if (pass.from_records.used) {
    Address own = advance(record_at(pass.from_records, first), 2u * tile_place(0u));
    FOR_EACH_ROW(r) if (r >= ROWS / 2u == second) load_record(own, r * LANES, tile.key[r], tile.value[r]);
  } else if (second) {
    load_whole_values(pass.from, first, tile);
  } else {
    fetch_whole_keys(pass.from, first, tile);
  }
}

// A chunk is tiles that one workgroup takes in their order: here those from element `begin` to the
// pass's end. `tile` holds the first, which is not empty.
// `next_index` says where the elements of each owned digit begin.
void scatter_chunk(const Pass pass, uint begin, Tile tile, uint next_index[OWNED]) {
  bool repairing = false, by_ballots = false;
  for (uint first = begin;;) {
    Ranking ranking;
    Reordered reordered;
    rank_elements(pass, first, by_ballots, tile, ranking);
    reorder_tile(pass, tile, ranking, reordered);
    if (PREFETCH != 0) load_live_tile(pass, first + TILE_ELEMENTS, tile);
    if (!repairing) FOR_EACH_OWNED(k) {
      place_run(k, ranking.run_rank[k], next_index[k]);
      next_index[k] += ranking.run_length[k];
    }
    barrier();
    store_runs(pass, ranking, by_ballots, reordered);
    barrier();
    repairing = must_repair(by_ballots);
    by_ballots = by_ballots || repairing;
    if (!repairing) first += TILE_ELEMENTS;
    if (first >= pass.end) break;
    if (PREFETCH == 0 || repairing) load_pass_tile(pass, first, tile);
  }
}

// From the counts in digit_words, where each owned digit begins. A barrier must come before.
void counts_to_starts(out uint starts[OWNED]) {
  uint first = invocation() * OWNED;
  SCAN_COUNTERS([[unroll]] for (uint k = 0u; k < OWNED; ++k) if (first + k < RADIX), digit_words[first + k],
                digit_words[first + k] = before)
  barrier();
  FOR_EACH_OWNED(k) starts[k] = digit_words[owned_digit(k)];
}

// For a workgroup that makes a whole pass alone: counts the digits into digit_words, after a barrier.
// It goes from the last tile backwards, each loaded ahead, and so leaves the first in `tile`.
void count_and_load(const Pass pass, inout Tile tile) {
  uint first = (pass.end - 1u) / TILE_ELEMENTS * TILE_ELEMENTS;
  load_live_tile(pass, first, tile);
  clear_digit_words();
  for (bool counting = true; counting;) {
    uint elements = pass.end - first, digits[ROWS];
    KeyOrder order = order_if(pass.maps_keys, pass.order);
    FOR_EACH_ROW(r) digits[r] = digit_of_mapped(pass, map_key(order, tile.key[r]), tile.value[r]);
    counting = first > 0u;
    if (counting) load_tile(pass.from, first -= TILE_ELEMENTS, pass.end, tile);
    FOR_EACH_ROW(r) if (tile_place(r) < elements) atomicAdd(digit_words[digits[r]], 1u);
  }
  barrier();
}
