// Sorts one tile by digits, from the least significant up, as CUB's BlockRadixSort does. It takes only
// the bits of each word's true range, so ties and clusters cost nothing extra.
//
// Passes move one word for each element: some digits above its place. A round of them must leave those
// words rising, which is one check for all its rankings. Only then do keys and values move.
//
// The keys are mapped, and there is at least one. Places past the end repeat one. Every invocation of the
// workgroup must reach each call.
#include "block/bounds.glsl"
#include "block/tile_rank.glsl"
#include "lib/sink.glsl"

const uint TILE_PLACE_BITS = CEIL_LOG2(CEIL_DIV(TILE_ELEMENTS, 64u)) + 6u;
const uint ROUND_BITS = (32u - TILE_PLACE_BITS) / DIGIT_BITS * DIGIT_BITS;

// Sorts words by that many bits above their places, and says whether the ranks were stable.
bool sort_words(inout uint words[ROWS], uint elements, uint bits, bool by_ballots) {
  [[dont_unroll]] for (uint done = 0u; done < bits; done += DIGIT_BITS) {
    uint digits[ROWS], ranks[ROWS];
    FOR_EACH_ROW(r) digits[r] = words[r] >> TILE_PLACE_BITS + done & RADIX - 1u;
    rank_tile(digits, elements, by_ballots, ranks);
    barrier();
    scatter_words(words, ranks, elements);
    barrier();
    FOR_EACH_HELD_ROW(r, elements) words[r] = tile_words[tile_place(r)];
    if (RANK_BY_ATOMICS != 0 && done + DIGIT_BITS >= bits) check_rising(elements);
    barrier();
  }
  return !must_repair(by_ballots);
}

// After find_bounds().
void radix_sort_in_bounds(inout Tile tile, uint elements, uint request) {
  KeyOrder order = key_order(request);
  bool by_ballots = false;
  [[dont_unroll]] for (uint w = first_order_word(request); w < ORDER_WORDS; ++w) {
    uint lowest = lowest_word(w), end = bit_width(highest_word(w) - lowest);
    [[dont_unroll]] for (uint bit = uint(findLSB(order_word(field_mask(order), ~Value(0u), w))); bit < end;) {
      // Places past the end get the last digits, and so stay there.
      uint words[ROWS];
      FOR_EACH_ROW(r) words[r] = ~0u;
      FOR_EACH_HELD_ROW(r, elements) {
        uint word = order_word(compared_bits(order, tile.key[r]), tile.value[r], w);
        uint bits = mix(~0u, word - lowest >> bit, tile_place(r) < elements);
        words[r] = (bits & (1u << ROUND_BITS) - 1u) << TILE_PLACE_BITS | tile_place(r);
      }
      if (sort_words(words, elements, min(end - bit, ROUND_BITS), by_ballots)) {
        FOR_EACH_ROW(r) words[r] &= (1u << TILE_PLACE_BITS) - 1u;
        move_from_origins(tile.key, words, elements);
        if (VALUE_WORDS != 0u) move_from_origins(tile.value, words, elements);
        bit += ROUND_BITS;
      } else {
        by_ballots = true;
      }
    }
  }
}

// A barrier must lie between two calls.
void radix_sort_tile(inout Tile tile, uint elements, uint request) {
  find_bounds(tile, elements, request);
  radix_sort_in_bounds(tile, elements, request);
}

#if NARROW_KEYS
// Within a subgroup's row, the lane that has a word's low half stores all of it.
// A lane can have its neighbour's key only in a branch of the whole workgroup.
void store_tile_keys(const Sink own, Tile tile, uint elements, const KeyOrder order) {
  FOR_EACH_ROW(r) {
    Key key = unmap_key(order, tile.key[r]), next = shuffle(key, (lane() + 1u) % LANES);
    bool high = is_high_half(own.keys, r * LANES), is_last = lane() == LANES - 1u || tile_place(r) + 1u == elements;
    if (tile_place(r) < elements) {
      if (high ? lane() == 0u : is_last) {
        store_key(own, r * LANES, key);
      } else if (!high) {
        store_two_keys(own, r * LANES, key, next);
      }
    }
  }
}
#else
void store_tile_keys(const Sink own, Tile tile, uint elements, const KeyOrder order) {
  FOR_EACH_HELD_ROW(r, elements) if (tile_place(r) < elements) store_key(own, r * LANES, unmap_key(order, tile.key[r]));
}
#endif

// Unmaps the keys, and stores each element at its place in the tile.
void store_tile(const Sink to, Tile tile, uint elements, const KeyOrder order) {
  Sink own = advance(to, tile_place(0u));
  if (in_records()) {
    FOR_EACH_HELD_ROW(r, elements) {
      if (tile_place(r) < elements) store_record(own.keys, r * LANES, unmap_key(order, tile.key[r]), tile.value[r]);
    }
  } else {
    store_tile_keys(own, tile, elements, order);
    FOR_EACH_HELD_ROW(r, elements) if (tile_place(r) < elements) store_value(own, r * LANES, tile.value[r]);
  }
}
