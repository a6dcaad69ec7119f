// Moves tiles to their places for one pass: rank a tile, reorder it in the workgroup, and write each
// digit's elements as one run. The kernel that includes this says which tiles, and where runs go.
//
//   PREFETCH  1 to load the next tile while this one is written
#include "sort/radix/pass.glsl"
#include "sort/radix/rows.glsl"

const uint NO_TILE = ~0u;
const bool ONE_WORD = KEY_BITS == 32u && VALUE_WORDS == 0u;

// Invocations share out the digits, and keep their runs in the current tile.
const uint OWNED = CEIL_DIV(RADIX, INVOCATIONS);
#define FOR_EACH_OWNED(k) [[unroll]] for (uint k = 0u; k < OWNED; ++k) if (owns(k))
uint owned_digit(uint k) { return k * INVOCATIONS + invocation(); }
bool owns(uint k) { return (k + 1u) * INVOCATIONS <= RADIX || owned_digit(k) < RADIX; }
uint run_rank[OWNED];
uint run_length[OWNED];

// For each digit, what to add to a rank to get the index that it goes to.
shared uint rank_to_index[RADIX];
shared uint disordered_tile;

// The kernel's part, called once for each tile and in this order. A barrier follows announce_runs.
void begin_tile();
void announce_runs(uint tile);
uint tile_after(uint tile);  // Or NO_TILE.
void place_runs(uint tile);  // Fills rank_to_index, and ends with a barrier.

uint elements_in(uint tile) { return min(live - tile * TILE_ELEMENTS, TILE_ELEMENTS); }
uint index_of(uint tile, uint r) { return tile * TILE_ELEMENTS + tile_place(0u) + r * LANES; }
bool loads_values() { return VALUE_WORDS != 0u && !(is_first && is_argsort(request)); }

// Places past the end repeat the last element, and are never written.
void load_tile(uint tile) {
  FOR_EACH_ROW(r) row_key[r] = load_key(keys_from, min(index_of(tile, r), live - 1u));
  FOR_EACH_ROW(r) row_value[r] = Value(0u);
  if (loads_values()) FOR_EACH_ROW(r) row_value[r] = load_value(values_from, min(index_of(tile, r), live - 1u));
}

// Full tiles only, so that these loads need no bounds.
bool can_prefetch(uint tile) { return PREFETCH != 0 && tile < live / TILE_ELEMENTS; }

void prefetch_keys(uint tile) {
  Address keys = advance_keys(keys_from, index_of(tile, 0u));
  if (can_prefetch(tile)) FOR_EACH_ROW(r) row_key[r] = load_key(keys, r * LANES);
}

void prefetch_values(uint tile) {
  Address values = advance_values(values_from, index_of(tile, 0u));
  if (can_prefetch(tile) && loads_values()) FOR_EACH_ROW(r) row_value[r] = load_value(values, r * LANES);
}

void prepare_input(uint tile) {
  KeyOrder order = key_order(request);
  FOR_EACH_ROW(r) row_key[r] = map_key(order, row_key[r]);
  if (is_argsort(request)) FOR_EACH_ROW(r) row_value[r] = Value(index_of(tile, r));
}

// A whole key with no value shows no ties, so all that a pass must do is to leave the keys in the
// order of their digits so far. If such a key is one word, it serves as its own tag.
bool keys_are_tags(uint tile) {
  return ONE_WORD && key_order(request).field_bits == 32u && elements_in(tile) == TILE_ELEMENTS;
}

void report(uint tile, bool disordered) {
  if (RANK_BY_ATOMICS != 0 && disordered) atomicExchange(disordered_tile, tile);
}

bool needs_repair(uint tile, bool repairing) { return RANK_BY_ATOMICS != 0 && !repairing && disordered_tile == tile; }

// The tile in the order of its ranks. The keys' low words stay in tile_words.
uint ranked_high_word[ROWS];
Value ranked_value[ROWS];

void reorder_tile() {
  uint low_words[ROWS];
  FOR_EACH_ROW(r) {
    low_words[r] = low_word(row_key[r]);
    ranked_high_word[r] = top_word(row_key[r]);
    ranked_value[r] = row_value[r];
  }
  if (VALUE_WORDS != 0u) move_to_ranks(ranked_value);
  if (KEY_BITS == 64u) move_to_ranks(ranked_high_word);
  scatter_words(low_words);
}

void write_and_check_keys(uint tile) {
  KeyOrder order = key_order_if(is_last);
  bool disordered = false;
  FOR_EACH_ROW(r) {
    uint place = tile_place(r), key = tile_words[place], ignored_bits = 24u - digit.shift;
    uint before = tile_words[r == 0u ? max(place, 1u) - 1u : place - 1u];
    disordered = mix(disordered, true, before << ignored_bits > key << ignored_bits);
    store(keys_to, rank_to_index[extract(digit, key)] + place, unmap_key(order, Key(key)));
  }
  report(tile, disordered);
}

// Most tiles are full, are sorted by their keys, and store those as they are.
bool is_plain(uint tile) {
  bool keeps_keys = !is_last || key_order(request).flip == Key(0u) && has_key_output(request);
  return !ONE_WORD && elements_in(tile) == TILE_ELEMENTS && !digit.of_value && keeps_keys;
}

void write_tile(uint tile, bool plain) {
  KeyOrder order = key_order_if(is_last);
  bool wants_keys = !is_last || has_key_output(request);
  uint elements = elements_in(tile);
  uint index[ROWS];
  FOR_EACH_ROW(r) {
    uint place = tile_place(r);
    Key key = Key(uvec2(tile_words[place], ranked_high_word[r]));
    uint own_digit = extract(digit, key);
    if (!plain && VALUE_WORDS != 0u) own_digit = mix(own_digit, extract(digit, ranked_value[r]), digit.of_value);
    index[r] = rank_to_index[own_digit] + place;
    if (plain || wants_keys && place < elements) store(keys_to, index[r], plain ? key : unmap_key(order, key));
  }
  // One array after the other is faster than both in turns.
  FOR_EACH_ROW(r) if (plain || tile_place(r) < elements) store_value(values_to, index[r], ranked_value[r]);
}

// A tile whose ranks prove unstable takes a second turn, ranked by ballots. Keys that are their own
// tags have been written by then. But each place has the same digit in both turns, so each invocation
// overwrites only what it wrote itself.
void scatter_tiles(uint tile) {
  if (invocation() == 0u) disordered_tile = NO_TILE;
  bool repairing = false, prefetched = false;
  uint next = NO_TILE;
  while (tile != NO_TILE) {
    if (!prefetched) load_tile(tile);
    if (!repairing) begin_tile();
    if (is_first) prepare_input(tile);
    take_digits(digit, elements_in(tile));
    rank_tile(repairing);
    FOR_EACH_OWNED(k) {
      run_rank[k] = first_rank(owned_digit(k));
      run_length[k] = first_rank(owned_digit(k) + 1u) - run_rank[k];
    }
    if (!repairing) announce_runs(tile);
    if (RANK_BY_ATOMICS != 0 && !keys_are_tags(tile)) report(tile, sees_unstable_ranks());
    reorder_tile();

    if (!repairing) next = tile_after(tile);
    // Loads in flight slow the look-back, so only those that are wanted first go before it.
    prefetch_keys(next);
    if (repairing) {
      barrier();
    } else {
      place_runs(tile);
    }
    prefetch_values(next);

    if (keys_are_tags(tile)) {
      write_and_check_keys(tile);
    } else if (!needs_repair(tile, repairing)) {
      if (is_plain(tile)) {
        write_tile(tile, true);
      } else {
        write_tile(tile, false);
      }
    }
    barrier();
    repairing = needs_repair(tile, repairing);
    prefetched = !repairing && can_prefetch(next);
    if (repairing) {
      barrier();
    } else {
      tile = next;
    }
  }
}
