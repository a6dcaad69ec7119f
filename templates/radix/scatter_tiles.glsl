// Moves tiles to their places for one pass: rank a tile, reorder it in the workgroup, and write each
// digit's elements as one run. The kernel that includes this says which tiles, and where runs go.
//
//   PREFETCH  1 to load the next tile while this one is written
#include "radix/pass.glsl"
#include "radix/rows.glsl"

const uint NO_TILE = ~0u;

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

// The kernel's part, called once for each tile and in this order, with barriers between them.
void begin_tile();
void announce_runs(uint tile);
uint tile_after(uint tile);  // Or NO_TILE.
void place_runs(uint tile);  // Fills rank_to_index, and ends with a barrier.

Key fetched_key[ROWS];
Value fetched_value[ROWS];

uint elements_in(uint tile) { return min(live - tile * TILE_ELEMENTS, TILE_ELEMENTS); }

void fetch(uint tile) {
  uint own = tile * TILE_ELEMENTS + tile_place(0u);
  bool has_values = VALUE_WORDS != 0u && !(is_first && is_argsort(request));
  FOR_EACH_ROW(r) fetched_value[r] = Value(own + r * LANES);
  if (elements_in(tile) == TILE_ELEMENTS) {
    Address keys = advance(keys_from, own, KEY_BITS / 8u), values = advance(values_from, own, VALUE_WORDS * 4u);
    FOR_EACH_ROW(r) fetched_key[r] = load_key(keys, r * LANES);
    if (has_values) FOR_EACH_ROW(r) fetched_value[r] = load_value(values, r * LANES);
  } else {
    FOR_EACH_ROW(r) fetched_key[r] = load_key(keys_from, min(own + r * LANES, live - 1u));
    if (has_values) FOR_EACH_ROW(r) fetched_value[r] = load_value(values_from, min(own + r * LANES, live - 1u));
  }
}

void take_fetched() {
  FOR_EACH_ROW(r) {
    row_key[r] = fetched_key[r];
    row_value[r] = fetched_value[r];
  }
  KeyOrder order = key_order(request);
  if (is_first) FOR_EACH_ROW(r) row_key[r] = map_key(order, row_key[r]);
}

// A whole key with no value shows no ties, so all that a pass must do is to leave the keys in the
// order of their digits so far. If such a key is one word, it serves as its own tag.
bool keys_are_tags(uint tile) {
  return KEY_BITS == 32u && VALUE_WORDS == 0u && key_order(request).field_bits == 32u &&
         elements_in(tile) == TILE_ELEMENTS;
}

void scatter_keys() {
  uint words[ROWS];
  FOR_EACH_ROW(r) words[r] = low_word(row_key[r]);
  scatter_words(words);
}

// These two write the tile, and say whether this invocation's tags were out of order.
bool write_tags_as_keys(KeyOrder order) {
  bool disordered = false;
  FOR_EACH_ROW(r) {
    uint key = tile_words[tile_place(r)];
    disordered = mix(disordered, true, tag_out_of_order(r, 24u - digit.shift));
    store(keys_to, rank_to_index[extract(digit, key)] + tile_place(r), unmap_key(order, Key(key)));
  }
  return disordered;
}

bool write_rows(uint elements) {
  KeyOrder order = key_order(request);
  if (is_last) FOR_EACH_ROW(r) row_key[r] = unmap_key(order, row_key[r]);
  bool disordered = false, wants_keys = !is_last || has_key_output(request);
  FOR_EACH_ROW(r) {
    uint index = rank_to_index[tile_words[tile_place(r)] >> TAG_DIGIT_SHIFT] + tile_place(r);
    disordered = mix(disordered, true, tag_out_of_order(r, 0u));
    if (tile_place(r) < elements) {
      if (wants_keys) store(keys_to, index, row_key[r]);
      store_value(values_to, index, row_value[r]);
    }
  }
  return disordered;
}

// A tile whose ranks prove unstable takes a second turn, ranked by ballots. That writes the same
// indices again, and nothing reads them before the next pass.
void scatter_tiles(uint tile) {
  if (invocation() == 0u) disordered_tile = NO_TILE;
  bool repairing = false, fetched = false;
  uint next = NO_TILE;
  while (tile != NO_TILE) {
    if (!fetched) fetch(tile);
    if (!repairing) begin_tile();
    take_fetched();
    take_digits(digit, elements_in(tile));
    rank_tile(repairing);
    FOR_EACH_OWNED(k) {
      run_rank[k] = first_rank(owned_digit(k));
      run_length[k] = first_rank(owned_digit(k) + 1u) - run_rank[k];
    }
    if (!repairing) announce_runs(tile);

    if (keys_are_tags(tile)) {
      scatter_keys();
    } else {
      move_rows_to_ranks();
      scatter_tags();
    }
    if (!repairing) next = tile_after(tile);
    if (PREFETCH == 1 && next != NO_TILE) fetch(next);
    if (repairing) {
      barrier();
    } else {
      place_runs(tile);
    }
    if (PREFETCH == 2 && next != NO_TILE) fetch(next);

    bool disordered = keys_are_tags(tile) ? write_tags_as_keys(key_order_if(is_last)) : write_rows(elements_in(tile));
    if (RANK_BY_ATOMICS != 0 && disordered) atomicExchange(disordered_tile, tile);
    barrier();
    repairing = RANK_BY_ATOMICS != 0 && !repairing && disordered_tile == tile;
    fetched = PREFETCH != 0 && !repairing;
    if (repairing) {
      groupMemoryBarrier();
      barrier();
    } else {
      tile = next;
    }
  }
}
