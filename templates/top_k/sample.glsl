// A sample gives a bound that very likely admits the k best keys of a row, and not many more. One read of
// the row keeps the keys within it in scratch. If those are at least k, they hold all the winners, so later
// passes read only them, wherever they had room. A bad sample thus costs reads, and changes no result.
//
// Every invocation must reach each call.
#include "top_k/compact.glsl"

// The histogram must be clear.
Key sample_bound(const Input from, uint k) {
  // The sample is one tile, with the invocations spread evenly over the row.
  uint count = from.live.count, stretch = max(count / INVOCATIONS, OWN_KEYS);
  Tile tile = read_keys_at(from, chunk_of_row(from, 0u, count), invocation() * stretch / 4u * 4u);

  // Of n winners to be expected in it, n / 8 + 32 is at least 4 sqrt(n): four standard deviations.
  uint winners = min(k, count), shift = uint(max(findMSB(winners) - 24, 0));
  uint expected = (winners >> shift) * OWN_KEYS / max(stretch >> shift, 1u), rank = expected + expected / 8u + 32u;
  Search search = begin_key_search();
  search.admitted = min(count, TILE_KEYS);
  while (search.admitted > rank + rank / 32u && search.open != Element(0u)) {
    begin_pass(search);
    tally_tile(search, tile);
    end_pass(search, rank);
  }
  return last_admitted(search);
}

// Each workgroup has its own room for kept keys.
struct Kept {
  Address keys;
  Address indices;
  uint room;  // A multiple of 4, and 0 if there is no sample.
};
#define KEPT_MEMBERS    \
  Address kept_keys;    \
  Address kept_indices; \
  uint kept_room;
#define PUSHED_KEPT Kept(kept_keys, kept_indices, kept_room)

// Returns how many keys are within the bound, with the `earlier` of the tiles before. It stores none
// once they are too many.
uint keep_within(const Kept kept, const Input from, Key bound, const Tile tile, uint earlier) {
  uint chosen = 0u, total;
  FOR_EACH_PLACE(i) chosen |= mix(1u << i, 0u, less(bound, KEY_AT(tile, i)));
  chosen &= present_in(tile);
  uint before = workgroup_exclusive_add(uint(bitCount(chosen)), total);
  bool fits = earlier + total <= kept.room;
  Slots slots = Slots(Results(stored_sink(kept.keys, kept.indices), from.order, 0u), false, workgroup_index() * kept.room);
  store_chosen(slots, earlier, tile, fits ? chosen : 0u, before, fits ? total : 0u);
  return earlier + total;
}

// As much of the workgroup's chunk as can hold the `rank` best of the row. `in_chunk` of its keys
// were within the bound, and `in_row` of the row's.
Chunk remains_of(Chunk chunk, const Kept kept, uint rank, uint in_chunk, uint in_row) {
  uint first = workgroup_index() * kept.room;
  if (in_row >= rank && in_chunk <= kept.room) {
    chunk = Chunk(0u, in_chunk, true, advance(kept.keys, first * KEY_WORDS), advance(kept.indices, first));
  }
  return chunk;
}
