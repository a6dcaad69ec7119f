// Reading rows as mapped keys. Those past a row's end come out as anything, but are not read.
//
//   QUADS  that an invocation reads at a time
#include "top_k/candidate.glsl"

struct Input {
  LiveRow live;
  KeyOrder order;
  bool largest;
  bool ties;  // Whether keys come as tied() leaves them. It keeps their order, so that can wait for the best.
};
#define INPUT_OF(live) Input(live, best_first(key_kind, largest), largest != 0u, true)
#define PUSHED_INPUT(row_index) INPUT_OF(live_row(PUSHED_ROWS, row_index))

// The same as map_key(), for one word in fewer instructions: either `flip` is the sign bit or less, and
// then amounts to adding; or it has all lower bits too, and amounts to subtracting from it.
Key quickly_mapped(const KeyOrder order, bool largest, Key key) {
  if (KEY_BITS == 64u) return map_key(order, key);
  return flip_if_negative(order, key) * (largest ? ~0u : 1u) + (order.flip + order.offset);
}

Key mapped_key(const Input from, Key key) {
  Key mapped = quickly_mapped(from.order, from.largest, key);
  return from.ties ? tied(from.order, mapped) : mapped;
}

Input without_ties(Input from) {
  from.ties = false;
  return from;
}

Quad mapped_quad(const Input from, Quad fetched) {
  Quad keys;
  [[unroll]] for (uint j = 0u; j < 4u; ++j) keys.key[j] = mapped_key(from, fetched_key(from.live, fetched, j));
  return keys;
}

// Begins the loads of the quads numbered `quad`, of a row that is not empty. Only the first `wanted` are read.
Quad[QUADS] fetch_row(const Input from, uint quad[QUADS], uint wanted) {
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
  return keys;
}

// The same, mapped. All loads begin before the first is waited for.
Quad[QUADS] read_row(const Input from, uint quad[QUADS], uint wanted) {
  Quad keys[QUADS] = fetch_row(from, quad, wanted);
  FOR_EACH_QUAD(q, wanted) keys[q] = mapped_quad(from, keys[q]);
  return keys;
}

Element read_candidate(const Input from, uint index) {
  return make_pair(mapped_key(from, key_in_row(from.live, from.live.begin + index)), index);
}
