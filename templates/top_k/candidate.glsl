// What top-k compares. A candidate is an Element of a mapped key and its index among the live keys of
// its row, so the order is total and the best one is the smallest. INFINITY stands for none.
#include "block/pair.glsl"

// Push blocks begin with these. Kernels that read rows add ROWS_MEMBERS, and those that write results
// RESULTS_MEMBERS.
#define TOP_K_MEMBERS \
  uint key_kind;      \
  uint largest;       \
  uint row_count;     \
  uint k;

const uint NO_INDEX = ~0u;

const Quad NO_KEYS = Quad(Key[4](Key(0u), Key(0u), Key(0u), Key(0u)));

// Flattened, work that is not wanted would cost as much as the rest.
#define BRANCH [[dont_flatten]]
#define FOR_EACH_QUAD(q, wanted) [[unroll]] for (uint q = 0u; q < QUADS; ++q) BRANCH if (q < (wanted))

KeyOrder best_first(uint key_kind, uint largest) {
  uint exponent_bits = STORED_BITS == 64u ? 11u : STORED_BITS == 16u && key_kind == KEY_KIND_FLOAT ? 5u : 8u;
  Key used = STORED_MASK;
  Key sign = key_from_top_word(0x80000000u);
  bool is_float = key_kind >= KEY_KIND_FLOAT;
  Key mantissa = is_float ? shift_right(used, 1u + exponent_bits) & used : Key(0u);
  Key flip = key_kind == KEY_KIND_UNSIGNED ? Key(0u) : sign;
  return KeyOrder(is_float ? used ^ sign : Key(0u), largest != 0u ? flip ^ used : flip,
                  largest != 0u ? mantissa : subtract(Key(0u), mantissa), 0u, KEY_BITS);
}

// Of two mapped keys.
uint better(uint a, uint b) { return min(a, b); }
uvec2 better(uvec2 a, uvec2 b) { return mix(b, a, bvec2(less(a, b))); }

// As it is stored, by its index from the row's start.
Key key_in_row(const LiveRow live, uint index) {
  LiveRow alone = LiveRow(live.rows, live.row_index, index, 1u);
  return fetched_key(alone, fetch_quad(alone, 0u), 0u);
}

// Turns a candidate's words round so that it orders by its index, and back. INFINITY stays itself.
Element index_first(Element element) { return Element(KEY_WORDS == 1u ? padded(element).yxzw : padded(element).yzxw); }
Element key_first(Element element) { return Element(KEY_WORDS == 1u ? padded(element).yxzw : padded(element).zxyw); }

// Key `place` of a quad, in an array of `count` keys.
Element candidate(Quad keys, uint quad, uint place, uint count) {
  uint index = 4u * quad + place;
  return PICK(index < count, make_pair(keys.key[place], index), INFINITY);
}
