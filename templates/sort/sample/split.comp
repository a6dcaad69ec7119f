// The sample sort's split. In: the caller's elements, and the splitters. Out: each tile stably grouped by
// bucket, in its own place in the spare arrays, and its pieces. No element leaves its tile, so workgroups
// need nothing from each other. A bucket's number is the digit by which a tile is ranked.
#include "block/element.glsl"
#include "block/tile_rank.glsl"
#include "sort/sample/buckets.glsl"

// The splitters as a search tree. Node n has the children 2n and 2n + 1, so a level shares no banks. An
// Element is a field above a position.
shared Element tree[RADIX];
shared Value tree_values[VALUE_WORDS != 0u ? RADIX : 1u];

// Past the last bucket, splitters are what every element comes before. A barrier must follow.
void plant_tree(uint buckets, uint levels) {
  FOR_EACH_OWNED(k) {
    uint bucket = owned_digit(k);
    if (bucket - 1u < (1u << levels) - 1u) {
      Splitter splitter = Splitter(~Key(0u), ~Value(0u), ~0u);
      if (bucket < buckets) splitter = load_splitter(bucket);
      uint node = (1u << levels) + bucket >> findLSB(bucket) + 1;
      tree[node] = join(splitter.field, splitter.position);
      if (VALUE_WORDS != 0u) tree_values[node] = splitter.value;
    }
  }
}

// `by_value` is a constant.
uint child_of(uint node, const Splitter element, const bool by_value) {
  Element held = tree[node];
  Splitter splitter = Splitter(Key(padded(held).yz), by_value ? tree_values[node] : element.value, held.x);
  return 2u * node + uint(!is_before(element, splitter, by_value));
}

// An element's bucket is the number of splitters that it is not before. Places past the end get the last digit.
void find_buckets(Tile tile, uint first, uint elements, uint levels, out uint buckets[ROWS]) {
  KeyOrder order = key_order(request);
  Key fields[ROWS];
  FOR_EACH_ROW(r) {
    fields[r] = compared_bits(order, tile.key[r]);
    buckets[r] = 1u;
  }
#define DESCEND(by_value)                                                                           \
  [[dont_unroll]] for (uint level = 0u; level < levels; ++level) FOR_EACH_HELD_ROW(r, elements)     \
    buckets[r] = child_of(buckets[r], Splitter(fields[r], tile.value[r], first + tile_place(r)), by_value)
  if (ties_by_value(request)) {
    DESCEND(true);
  } else {
    DESCEND(false);
  }
  FOR_EACH_ROW(r) buckets[r] = mix(RADIX - 1u, buckets[r] - (1u << levels), tile_place(r) < elements);
}

void note_pieces(uint elements, uint buckets) {
  FOR_EACH_OWNED(k) {
    uint bucket = owned_digit(k), start = first_rank(bucket), end = min(first_rank(bucket + 1u), elements);
    if (bucket < buckets) store(pieces, workgroup_index() * most_buckets + bucket, start | end - start << 16);
  }
}

void main() {
  uint live = own_count(), first = workgroup_index() * tile_length(live);
  if (first >= live) return;
  uint elements = min(live - first, tile_length(live)), buckets = bucket_count(live), levels = bit_width(buckets - 1u);
  Tile tile;
  clear_tile(tile);
  if (takes_part(elements)) load_tile(caller_source(request, keys, values), first, first + elements, tile);
  plant_tree(buckets, levels);
  barrier();

  uint digits[ROWS], ranks[ROWS];
  FOR_EACH_ROW(r) tile.key[r] = map_key(key_order(request), tile.key[r]);
  find_buckets(tile, first, elements, levels, digits);
  for (bool by_ballots = false, repairing = true; repairing; by_ballots = true) {
    rank_tile(digits, elements, by_ballots, ranks);
    note_pieces(elements, buckets);
    check_ranks(digits, ranks, elements);
    barrier();
    repairing = must_repair(by_ballots);
  }
  move_to_ranks(tile.key, ranks, elements);
  if (VALUE_WORDS != 0u) move_to_ranks(tile.value, ranks, elements);
  FOR_EACH_HELD_ROW(r, elements) if (tile_place(r) < elements) store_spare(first + tile_place(r), tile.key[r], tile.value[r]);
}
