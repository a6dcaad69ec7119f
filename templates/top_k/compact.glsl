// Compaction: stores some keys of each tile side by side, in the order of their indices. Every
// invocation must reach each call that takes a tile.
#include "top_k/output.glsl"
#include "top_k/tile.glsl"

// A row's slots: the caller's results, or else candidates in scratch.
struct Slots {
  Results results;
  bool are_results;
  uint first;
};

void fill_slot(const Slots slots, uint slot, Element winner) {
  Sink to = slots.results.to;
  if (!slots.are_results) {
    store_key(to, slots.first + slot, tied(slots.results.order, key_of(winner)));
  } else if (to.takes_keys) {
    store_row_key(to.keys, slots.first + slot, result_key(slots.results, key_of(winner), value_of(winner)));
  }
  store_value(to, slots.first + slot, value_of(winner));
}

// Makes spare slots of those from `first` to `end`, together with `workgroups` - 1 others.
void fill_spare_slots(const Slots slots, uint first, uint end, uint workgroup, uint workgroups) {
  for (uint slot = first + workgroup * INVOCATIONS + invocation(); slot < end; slot += workgroups * INVOCATIONS) {
    fill_slot(slots, slot, INFINITY);
  }
}

// Chosen keys pass through the histogram's memory, a word of theirs at a time.
const uint STAGED = STAGED_WORDS / ELEMENT_WORDS;

void stage(uint place, Element element) {
  [[unroll]] for (uint word = 0u; word < ELEMENT_WORDS; ++word) histogram[word * STAGED + place] = element[word];
}

Element staged(uint place) {
  Element element;
  [[unroll]] for (uint word = 0u; word < ELEMENT_WORDS; ++word) element[word] = histogram[word * STAGED + place];
  return element;
}

// The tile has `total` chosen keys, for the slots from `slot` on. This invocation has a bit in `chosen`
// for each of its own, and `before` lie before those. They pass through shared memory, so that
// neighbouring lanes fill neighbouring slots. It holds a barrier, and one must lie between two calls.
void store_chosen(const Slots slots, uint slot, const Tile tile, uvec4 indices[QUADS], uint chosen, uint before, uint total) {
  for (uint done = 0u;; done += STAGED) {
    uint place = before - done;  // It wraps for those that are stored already.
    BRANCH if (chosen != 0u && before < done + STAGED && before + uint(bitCount(chosen)) > done) {
      FOR_EACH_PLACE(i) {
        bool is_chosen = (chosen & 1u << i) != 0u;
        if (is_chosen && place < STAGED) stage(place, make_pair(KEY_AT(tile, i), indices[i / 4u][i % 4u]));
        place += uint(is_chosen);
      }
    }
    barrier();
    for (uint own = invocation(); own < min(total - done, STAGED); own += INVOCATIONS) {
      fill_slot(slots, slot + done + own, staged(own));
    }
    if (done + STAGED >= total) break;
    barrier();
  }
}

// How far a row's compaction has come. The winners are the keys better than `last`, and the first few
// that tie with it.
struct Compaction {
  Key last;
  uint ties_left;
  uint slot;
};

// After a search for the key of that `rank`, for a chunk with so many keys before it that are better
// than the last admitted, and so many that tie with it.
Compaction begin_compaction(const Search search, uint rank, uint better_before, uint tied_before) {
  uint ties = rank - search.ahead, taken = min(ties, tied_before);
  return Compaction(last_admitted(search), ties - taken, better_before + taken);
}

void store_winners(const Slots slots, const Tile tile, uvec4 indices[QUADS], inout Compaction compaction) {
  uint better_keys = 0u, tied_keys = 0u;
  BRANCH if (tile.own.count > 0u) {
    FOR_EACH_PLACE(i) {
      better_keys |= mix(0u, 1u << i, less(KEY_AT(tile, i), compaction.last));
      tied_keys |= mix(0u, 1u << i, KEY_AT(tile, i) == compaction.last);
    }
  }
  better_keys &= present_in(tile);
  tied_keys &= present_in(tile);
  // A tile has at most 2^15 keys, so one scan serves both counts.
  uint totals, sums = workgroup_exclusive_add(uint(bitCount(better_keys)) | uint(bitCount(tied_keys)) << 16, totals);
  uint ties_before = min(sums >> 16, compaction.ties_left), ties = min(totals >> 16, compaction.ties_left);
  if (ties_before == ties) tied_keys = 0u;
  // This loop runs in one invocation of a row, at most.
  while (uint(bitCount(tied_keys)) > ties - ties_before) tied_keys ^= 1u << findMSB(tied_keys);

  uint total = (totals & 0xFFFFu) + ties;
  store_chosen(slots, compaction.slot, tile, indices, better_keys | tied_keys, (sums & 0xFFFFu) + ties_before, total);
  compaction.ties_left -= ties;
  compaction.slot += total;
}

// For kernels that store winners. They fill `row_slots` of each row's slots, which are k apart.
#define WINNERS_MEMBERS \
  RESULTS_MEMBERS       \
  uint row_slots;       \
  uint are_results;
#define PUSHED_SLOTS(live) Slots(PUSHED_RESULTS(live), are_results != 0u, live.row_index * k)
