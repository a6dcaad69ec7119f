// Reading rows as mapped keys. Those past a row's end come out as anything, but are not read.
//
//   QUADS  that an invocation reads at a time
#include "top_k/candidate.glsl"

struct Input {
  LiveRow live;
  KeyOrder order;
  bool largest;
};
#define PUSHED_INPUT(row_index) Input(live_row(PUSHED_ROWS, row_index), best_first(key_kind, largest), largest != 0u)

// The same as map_key(), for one word in fewer instructions: either `flip` is the sign bit or less, and
// then amounts to adding; or it has all lower bits too, and amounts to subtracting from it.
Key mapped_key(const KeyOrder order, bool largest, Key key) {
  if (KEY_BITS == 64u) return map_key(order, key);
  return flip_if_negative(order, key) * (largest ? ~0u : 1u) + (order.flip + order.offset);
}

// The quads numbered `quad`, of a row that is not empty. Only the first `wanted` are read. All
// loads begin before the first is waited for.
Quad[QUADS] read_row(const Input from, uint quad[QUADS], uint wanted) {
  Quad keys[QUADS];
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) keys[q] = NO_KEYS;
  uint count = from.live.count, aligned = aligned_quads(from.live);
  if (aligned > 0u) {
    FOR_EACH_QUAD(q, wanted) keys[q] = load_aligned_quad(live_keys(from.live), min(quad[q], aligned - 1u));
  }
  BRANCH if (4u * aligned < count) {
    FOR_EACH_QUAD(q, wanted) {
      if (quad[q] >= aligned && 4u * quad[q] < count) keys[q] = fetch_quad(from.live, quad[q]);
    }
  }
  FOR_EACH_QUAD(q, wanted) {
    Quad fetched = keys[q];
    [[unroll]] for (uint j = 0u; j < 4u; ++j) {
      keys[q].key[j] = mapped_key(from.order, from.largest, fetched_key(from.live, fetched, j));
    }
  }
  return keys;
}
