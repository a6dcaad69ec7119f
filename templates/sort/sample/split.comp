// The sample sort's split. In: the caller's elements. Out: each tile stably grouped by bucket, in its own
// place in the spare arrays, and its pieces. No element leaves its tile, so workgroups need nothing from
// each other.
//
//   SPLIT_ROWS  of a tile, up to ROWS
#include "sort/sample/splitters.glsl"

void load_input(uint first, uint end, out Tile tile) {
  clear_tile(tile);
  load_tile(caller_source(request, keys, values), first, end, tile);
}

void note_pieces(uint tile_index, uint elements, uint buckets) {
  FOR_EACH_OWNED(k) {
    uint bucket = owned_digit(k), start = min(first_rank(bucket), elements), end = min(first_rank(bucket + 1u), elements);
    if (bucket < buckets) store(pieces, tile_index * most_buckets + bucket, start | end - start << 16);
  }
}

// Says whether its ranks were stable.
bool split_tile(Tile tile, uint tile_index, uint first, uint elements, uint buckets, bool by_ballots) {
  uint digits[ROWS], ranks[ROWS];
  FOR_EACH_ROW(r) tile.key[r] = map_key(key_order(request), tile.key[r]);
  find_buckets(tile, first, tree_levels(buckets), digits);
  FOR_EACH_ROW(r) digits[r] = mix(RADIX - 1u, digits[r], tile_place(r) < elements);
  rank_tile(digits, elements, by_ballots, ranks);
  note_pieces(tile_index, elements, buckets);
  check_ranks(digits, ranks);
  barrier();
  if (must_repair(by_ballots)) return false;
  move_to_ranks(tile.key, ranks);
  if (VALUE_WORDS != 0u) move_to_ranks(tile.value, ranks);
  FOR_EACH_ROW(r) if (tile_place(r) < elements) store_spare(first + tile_place(r), tile.key[r], tile.value[r]);
  return true;
}

void main() {
  uint live = own_count(), tile_index = workgroup_index(), each = tile_length(live);
  if (tile_index * each >= live) return;
  uint buckets = bucket_count(live);
  Sample drawn;
  load_sample(live, buckets, drawn);
  // The first tile arrives while the sample is sorted.
  Tile tile;
  use_rows(each, SPLIT_ROWS);
  load_input(tile_index * each, min(tile_index * each + each, live), tile);
  plant_tree(drawn, buckets);

  use_rows(each, SPLIT_ROWS);
  for (bool by_ballots = false;;) {
    uint first = tile_index * each;
    if (split_tile(tile, tile_index, first, min(live - first, each), buckets, by_ballots)) {
      tile_index += split_workgroups;
    } else {
      by_ballots = true;
    }
    if (tile_index * each >= live) break;
    load_input(tile_index * each, min(tile_index * each + each, live), tile);
  }
}
