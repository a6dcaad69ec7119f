// In: long segments in the order of the digits before this pass's, and the scanned table. Out: each
// segment stably sorted by this pass's digit.
//
// A piece's elements of one digit go after the segment's smaller digits, and after the same digit in
// its earlier pieces. The piece's tiles follow one another from there: each is ranked, reordered in
// the workgroup, and written as runs. No workgroup waits for another.
#include "sort/radix/rows.glsl"
#include "segmented/pieces.glsl"

// Each invocation keeps some consecutive digits' next offsets.
const uint OWNED = CEIL_DIV(RADIX, INVOCATIONS);
#define OWNED_DIGIT(k) (invocation() * OWNED + k)
#define FOR_EACH_OWNED(k) [[unroll]] for (uint k = 0u; k < OWNED; ++k) if (OWNED_DIGIT(k) < RADIX)
uint next_offset[OWNED];

// For each digit, what to add to a rank in the tile to get the offset that it goes to.
shared uint rank_to_offset[RADIX];
shared uint disordered_tile;

Piece piece;
Digit digit;
KeyOrder order;
Key fetched_key[ROWS];
Value fetched_value[ROWS];

// Native subgroups that lie wholly past a tile's end sit it out, so a short tile takes less time.
bool takes_part(uint elements) { return EMULATED_SUBGROUPS != 0 || subgroup() * LANES * ROWS < elements; }

// A tile is named by its first offset. Places past the end repeat the last element.
void fetch(uint tile) {
  if (!takes_part(piece.end - tile)) return;
  FOR_EACH_ROW(r) fetched_key[r] = segment_key(piece.segment, min(tile + tile_place(r), piece.end - 1u));
  FOR_EACH_ROW(r) fetched_value[r] = segment_value(piece.segment, min(tile + tile_place(r), piece.end - 1u));
}

void take_fetched(uint elements) {
  FOR_EACH_ROW(r) {
    row_key[r] = map_key(order, fetched_key[r]);
    row_value[r] = fetched_value[r];
  }
  take_digits(digit, elements);
}

// Fetches the piece's first tile. A segment that is taken whole has no column in the table, so the
// workgroup counts its digits into rank_to_offset on the way, from the last tile backwards.
void fetch_and_count(bool counting) {
  FOR_EACH_OWNED(k) rank_to_offset[OWNED_DIGIT(k)] = 0u;
  barrier();
  uint tile = counting ? (piece.end - 1u) / TILE_ELEMENTS * TILE_ELEMENTS : piece.begin;
  fetch(tile);
  while (counting) {
    uint elements = min(piece.end - tile, TILE_ELEMENTS);
    take_fetched(TILE_ELEMENTS);
    counting = tile > 0u;
    if (counting) fetch(tile -= TILE_ELEMENTS);
    FOR_EACH_ROW(r) if (tile_place(r) < elements) atomicAdd(rank_to_offset[row_digit[r]], 1u);
  }
  barrier();
}

void find_first_offsets() {
  uint in_own_digits = 0u;
  [[unroll]] for (uint k = 0u; k < OWNED; ++k) next_offset[k] = 0u;
  FOR_EACH_OWNED(k) {
    next_offset[k] = in_own_digits;
    if (takes_wholes != 0u) {
      in_own_digits += rank_to_offset[OWNED_DIGIT(k)];
    } else {
      uint row = OWNED_DIGIT(k) * table_columns;
      uint before_segment = load_word(table, row + piece.first_sibling);
      next_offset[k] += load_word(table, row + workgroup_index()) - before_segment;
      in_own_digits += load_word(table, row + piece.end_sibling) - before_segment;
    }
  }
  uint in_smaller_digits = workgroup_exclusive_add(in_own_digits);
  [[unroll]] for (uint k = 0u; k < OWNED; ++k) next_offset[k] += in_smaller_digits;
}

// As rank_tile(), but the rows of a subgroup that takes no part stay in their places. All take part in
// ballots: lanes part there, and are promised to meet again only in a branch of the whole workgroup.
void rank_live_rows(uint elements, bool surely) {
  bool by_ballots = RANK_BY_ATOMICS == 0 || surely;
  for (uint i = 0u; i < COUNTERS_EACH; ++i) tile_words[i * INVOCATIONS + invocation()] = 0u;
  barrier();
  if (by_ballots) {
    FOR_EACH_ROW(r) row_rank[r] = count_by_ballots(row_digit[r]);
  } else if (takes_part(elements)) {
    FOR_EACH_ROW(r) row_rank[r] = count_by_atomics(row_digit[r]);
  } else {
    FOR_EACH_ROW(r) row_rank[r] = tile_place(r);
  }
  barrier();
  scan_counters();
  barrier();
  if (by_ballots || takes_part(elements)) FOR_EACH_ROW(r) row_rank[r] += tile_words[counter_of(row_digit[r])];
}

// In a segment of one tile, ranks are offsets.
bool is_one_tile() { return takes_wholes != 0u && piece.end <= TILE_ELEMENTS; }

void place_runs() {
  FOR_EACH_OWNED(k) {
    uint first = first_rank(OWNED_DIGIT(k));
    rank_to_offset[OWNED_DIGIT(k)] = is_one_tile() ? 0u : next_offset[k] - first;
    next_offset[k] += first_rank(OWNED_DIGIT(k) + 1u) - first;
  }
}

// A tag is an element's digit above its old place, so tags rise just if the ranks are stable. A
// whole key with no value shows no ties, so all that a pass must do is to leave the keys in the order
// of their digits so far. If such a key is one word, it serves as its own tag.
bool keys_are_tags() { return KEY_BITS == 32u && VALUE_WORDS == 0u && order.field_bits == 32u; }

// Says whether a place past the end got the rank of an element, which a key's own bits may not show.
bool reorder_tile(uint elements) {
  bool displaced = false;
  uint tags[ROWS];
  if (keys_are_tags()) {
    FOR_EACH_ROW(r) tags[r] = tile_place(r) < elements ? low_word(row_key[r]) : ~0u;
    if (elements < TILE_ELEMENTS) {
      FOR_EACH_ROW(r) displaced = mix(displaced, true, all(bvec2(tile_place(r) >= elements, row_rank[r] < elements)));
    }
  } else {
    move_to_ranks(row_key);
    if (VALUE_WORDS != 0u) move_to_ranks(row_value);
    FOR_EACH_ROW(r) tags[r] = row_digit[r] << 24 | tile_place(r);
  }
  scatter_words(tags);
  return displaced;
}

// Says whether this invocation's tags were out of order. An offset can pass its segment only if
// another one overlaps it, and has changed its elements since they were counted.
bool write_tile(uint elements, bool by_keys) {
  uint unsorted_bits = by_keys ? 24u - digit.shift : 0u;
  bool disordered = false;
  FOR_EACH_ROW(r) {
    uint tag = tile_words[tile_place(r)];
    uint offset = rank_to_offset[by_keys ? extract(digit, tag) : tag >> 24] + tile_place(r);
    uint before = tile_words[r == 0u ? max(tile_place(0u), 1u) - 1u : tile_place(r) - 1u];
    disordered = mix(disordered, true, before << unsorted_bits > tag << unsorted_bits);
    if (all(bvec2(tile_place(r) < elements, offset < piece.segment.size))) {
      store_segment_key(piece.segment, offset, unmap_key(order, by_keys ? Key(tag) : row_key[r]));
      store_segment_value(piece.segment, offset, row_value[r]);
    }
  }
  return disordered;
}

void main() {
  piece = takes_wholes != 0u ? whole_at(workgroup_index()) : piece_at(workgroup_index());
  if (piece.begin == piece.end) return;
  digit = digit_of_pass(request, pass);
  order = key_order(request);
  if (invocation() == 0u) disordered_tile = ~0u;
  fetch_and_count(takes_wholes != 0u && !is_one_tile());
  find_first_offsets();

  // A tile whose ranks prove unstable takes a second turn, ranked by ballots. Each place has the same
  // digit in both turns, so each invocation overwrites only what it wrote itself.
  bool repairing = false;
  uint tile = piece.begin;
  while (tile < piece.end) {
    uint elements = min(piece.end - tile, TILE_ELEMENTS);
    take_fetched(elements);
    rank_live_rows(elements, repairing);
    if (!repairing) place_runs();
    bool displaced = reorder_tile(elements);
    if (tile + elements < piece.end) fetch(tile + elements);
    barrier();

    bool disordered = false;
    if (takes_part(elements)) disordered = keys_are_tags() ? write_tile(elements, true) : write_tile(elements, false);
    if (RANK_BY_ATOMICS != 0 && (disordered || displaced)) atomicExchange(disordered_tile, tile);
    barrier();
    repairing = RANK_BY_ATOMICS != 0 && !repairing && disordered_tile == tile;
    if (repairing) {
      barrier();
      fetch(tile);
    } else {
      tile += elements;
    }
  }
}
