// In: rows. Out: the keys of each chunk that are likely to win, by rising index, and its note (kept.glsl);
// and `summary_words` zeros for each row. One workgroup takes one chunk. With no room, it only clears.
//
//   SAMPLES  that an invocation takes
//
// All workgroups of a row take the same sample, which saves a dispatch. It gives a bound that very likely
// admits the k best keys, and not many more.
#include "lib/scramble.glsl"
#include "top_k/compact.glsl"
#include "top_k/kept.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  KEPT_MEMBERS
  Address summaries;
  uint summary_words;
};

const uint SAMPLE_KEYS = SAMPLES * INVOCATIONS;

// One key of each of equal stretches, at a place that follows no pattern. So the number of winners in the
// sample varies no more than by chance, however the row is ordered.
uint sampled_index(uint number, uint count) {
  uint stretch = count / SAMPLE_KEYS;
  return number * stretch + number * (count % SAMPLE_KEYS) / SAMPLE_KEYS + (scramble(number + 1u) >> 20) * stretch / 4096u;
}

// Of n winners to be expected in the sample, n + 4 sqrt(n) + 4 are there once in 30,000 rows, at most.
uint rank_in_sample(uint count) {
  uint shift = uint(max(findMSB(count) - 16, 0));
  uint expected = CEIL_DIV(((min(k, count) >> shift) + 1u) * SAMPLE_KEYS, count >> shift);
  // For any r, n / r + r is at least 2 sqrt(n).
  uint root_log2 = bit_width(expected) / 2u;
  return expected + (2u * expected >> root_log2) + (2u << root_log2) + 4u;
}

// The histogram must be clear, with no barrier since.
Element sample_bound(const Input from) {
  uint count = from.live.count;
  Element bound = INFINITY;
  if (count >= SAMPLE_KEYS) {
    Element sampled[SAMPLES];
    [[unroll]] for (uint s = 0u; s < SAMPLES; ++s) {
      sampled[s] = read_candidate(from, sampled_index(s * INVOCATIONS + invocation(), count));
    }
    barrier();
    uint rank = rank_in_sample(count);
    Search search = begin_candidate_search(count);
    for (search.admitted = SAMPLE_KEYS; search.admitted > rank + rank / 8u;) {
      begin_pass(search);
      [[unroll]] for (uint s = 0u; s < SAMPLES; ++s) tally(search, sampled[s]);
      end_pass(search, rank);
    }
    bound = search.prefix | search.open;
  }
  return bound;
}

// Ties with the bound are taken as far as the invocation that holds its index.
uint within_bound(const Tile tile, Element bound) {
  bool takes_ties = tile.own.first <= value_of(bound);
  Key last = subtract(key_of(bound), Key(widen(uint(!takes_ties))));
  uint chosen = 0u;
  FOR_EACH_PLACE(i) chosen |= mix(1u << i, 0u, less(last, KEY_AT(tile, i)));
  return takes_ties || key_of(bound) != Key(0u) ? chosen & present_in(tile) : 0u;
}

void main() {
  uint row_index = workgroup_index() / row_chunks, number = workgroup_index() % row_chunks;
  if (row_index >= row_count) return;
  for (uint word = number * INVOCATIONS + invocation(); word < summary_words; word += row_chunks * INVOCATIONS) {
    store(summaries, row_index * summary_words + word, 0u);
  }
  if (kept_room == 0u) return;

  Input from = PUSHED_INPUT(row_index);
  Chunk chunk = chunk_of_row(from, PUSHED_KEPT, number);
  Tile next = fetch_tile(from, chunk, invocation() * OWN_KEYS);
  clear_histogram();
  Element bound = sample_bound(from);
  // NumPy's ties matter only to a bound that lies among them.
  bool splits_ties = stands_for_several(from.order, tied(from.order, key_of(bound)));

  uint room = room_of(from, PUSHED_KEPT, number);
  Slots slots = Slots(Results(stored_sink(kept_keys, kept_indices), from.order, 0u, from.live), false, room + NOTE_SLOTS);
  uint within = 0u, stretch_first = 0u, stretch_end = 0u;
  for (uint first = 0u; first < chunk.count; first += TILE_KEYS) {
    Tile tile = map_tile(without_ties(from), next);
    BRANCH if (splits_ties) FOR_EACH_PLACE(i) KEY_AT(tile, i) = tied(from.order, KEY_AT(tile, i));
    next = fetch_tile(from, chunk, first + TILE_KEYS + invocation() * OWN_KEYS);
    uint chosen = within_bound(tile, bound), total;
    uint before = workgroup_exclusive_add(uint(bitCount(chosen)), total);
    bool fits = NOTE_SLOTS + within + total <= kept_room;
    store_chosen(slots, within, tile, indices_in(from, PUSHED_KEPT, tile), fits ? chosen : 0u, before, fits ? total : 0u);
    if (within == 0u) stretch_first = first;
    if (total != 0u) stretch_end = min(first + TILE_KEYS, chunk.count);
    within += total;
  }
  if (invocation() == 0u) {
    store(kept_indices, room / 4u, uvec4(within, chunk.first + stretch_first, stretch_end - stretch_first, 0u));
  }
}
