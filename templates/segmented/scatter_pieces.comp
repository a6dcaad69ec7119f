// In: long segments in the order of the digits before this pass's, and the scanned table. Out: each
// segment stably sorted by this pass's digit.
//
// A piece's elements of one digit go after the segment's smaller digits, and after the same digit in
// its earlier pieces. The piece's tiles follow one another from there: each is ranked, reordered in
// the workgroup, and written as runs. No workgroup waits for another.
#include "radix/rows.glsl"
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

void find_first_offsets() {
  uint in_own_digits = 0u;
  [[unroll]] for (uint k = 0u; k < OWNED; ++k) next_offset[k] = 0u;
  FOR_EACH_OWNED(k) {
    uint row = OWNED_DIGIT(k) * table_columns;
    uint before_segment = load_word(table, row + piece.first_sibling);
    next_offset[k] = in_own_digits + load_word(table, row + workgroup_index()) - before_segment;
    in_own_digits += load_word(table, row + piece.end_sibling) - before_segment;
  }
  uint in_smaller_digits = workgroup_exclusive_add(in_own_digits);
  [[unroll]] for (uint k = 0u; k < OWNED; ++k) next_offset[k] += in_smaller_digits;
}

// A tile is named by its first offset. Places past the end repeat the last element.
void fetch(uint tile) {
  FOR_EACH_ROW(r) fetched_key[r] = segment_key(piece.segment, min(tile + tile_place(r), piece.end - 1u));
  FOR_EACH_ROW(r) fetched_value[r] = segment_value(piece.segment, min(tile + tile_place(r), piece.end - 1u));
}

void place_runs() {
  FOR_EACH_OWNED(k) {
    uint first = first_rank(OWNED_DIGIT(k));
    rank_to_offset[OWNED_DIGIT(k)] = next_offset[k] - first;
    next_offset[k] += first_rank(OWNED_DIGIT(k) + 1u) - first;
  }
}

// A whole key with no value shows no ties, so all that a pass must do is to leave the keys in the
// order of their digits so far. If such a key is one word, it serves as its own tag.
bool keys_are_tags() { return KEY_BITS == 32u && VALUE_WORDS == 0u && order.field_bits == 32u; }

void reorder_tile(uint elements) {
  if (keys_are_tags()) {
    uint words[ROWS];
    FOR_EACH_ROW(r) words[r] = tile_place(r) < elements ? low_word(row_key[r]) : ~0u;
    scatter_words(words);
  } else {
    move_rows_to_ranks();
    scatter_tags();
  }
}

// Says whether this invocation's tags were out of order. An offset can pass its segment only if
// another one overlaps it, and has changed its elements since they were counted.
bool write_tile(uint elements, bool by_keys) {
  bool disordered = false;
  FOR_EACH_ROW(r) {
    uint tag = tile_words[tile_place(r)];
    uint offset = rank_to_offset[by_keys ? extract(digit, tag) : tag >> TAG_DIGIT_SHIFT] + tile_place(r);
    disordered = mix(disordered, true, tag_out_of_order(r, by_keys ? 24u - digit.shift : 0u));
    if (all(bvec2(tile_place(r) < elements, offset < piece.segment.size))) {
      store_segment_key(piece.segment, offset, unmap_key(order, by_keys ? Key(tag) : row_key[r]));
      store_segment_value(piece.segment, offset, row_value[r]);
    }
  }
  return disordered;
}

void main() {
  piece = piece_at(workgroup_index());
  if (piece.begin == piece.end) return;
  digit = digit_of_pass(request, pass);
  order = key_order(request);
  if (invocation() == 0u) disordered_tile = ~0u;
  fetch(piece.begin);
  find_first_offsets();

  // A tile whose ranks prove unstable takes a second turn, ranked by ballots. That writes the same
  // offsets again, and nothing reads them before the next pass.
  bool repairing = false;
  uint tile = piece.begin;
  while (tile < piece.end) {
    uint elements = min(piece.end - tile, TILE_ELEMENTS);
    FOR_EACH_ROW(r) {
      row_key[r] = map_key(order, fetched_key[r]);
      row_value[r] = fetched_value[r];
    }
    take_digits(digit, elements);
    rank_tile(repairing);
    if (!repairing) place_runs();
    reorder_tile(elements);
    if (tile + elements < piece.end) fetch(tile + elements);
    barrier();

    bool disordered = keys_are_tags() ? write_tile(elements, true) : write_tile(elements, false);
    if (RANK_BY_ATOMICS != 0 && disordered) atomicExchange(disordered_tile, tile);
    barrier();
    repairing = RANK_BY_ATOMICS != 0 && !repairing && disordered_tile == tile;
    if (repairing) {
      groupMemoryBarrier();
      barrier();
      fetch(tile);
    } else {
      tile += elements;
    }
  }
}
