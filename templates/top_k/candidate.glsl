// What top-k compares. A candidate is an Element of a mapped key and its index in the row, so the
// order is total and the best one is the smallest. INFINITY stands for none.
//
//   STORED_BITS  of a key in a buffer: 16, 32 or 64. A 16-bit key is held in the top of a word.
//   IMAGES       1 if rows and results are images, whose keys are read and written as f32
#include "block/pair.glsl"
#include "lib/request.glsl"

// Push blocks begin with these. Kernels that read rows or write results add the other two.
#define TOP_K_MEMBERS \
  uint key_kind;      \
  uint largest;       \
  uint row_count;     \
  uint k;
#define INPUT_MEMBERS     \
  Address keys_in;        \
  Address row_lengths;    \
  uint lengths_on_device; \
  uint row_length;        \
  uint row_stride;
#define OUTPUT_MEMBERS \
  Address keys_out;    \
  Address indices_out; \
  uint writes_keys;    \
  uint writes_indices;

const uint NO_INDEX = ~0u;
// The low bits of a Key that a narrower key leaves 0, mapped or not.
const uint SPARE_BITS = STORED_BITS == 16u ? 0xFFFFu : 0u;

// Rows are read, and results written, four neighbours at a time.
struct Quad {
  Key key[4];
};

const Quad NO_KEYS = Quad(Key[4](Key(0u), Key(0u), Key(0u), Key(0u)));

// Flattened, work that is not wanted would cost as much as the rest.
#define BRANCH [[dont_flatten]]
#define FOR_EACH_QUAD(q, wanted) [[unroll]] for (uint q = 0u; q < QUADS; ++q) BRANCH if (q < (wanted))

layout(buffer_reference, std430, buffer_reference_align = 16) buffer WordQuads { uvec4 at[]; };

KeyOrder best_first(uint key_kind, uint largest) {
  uint exponent_bits = STORED_BITS == 64u ? 11u : STORED_BITS == 16u && key_kind == KEY_KIND_FLOAT ? 5u : 8u;
  Key used = ~Key(SPARE_BITS);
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

// Key `place` of a quad, in an array of `count` keys.
Element candidate(Quad keys, uint quad, uint place, uint count) {
  uint index = 4u * quad + place;
  return PICK(index < count, make_pair(keys.key[place], index), INFINITY);
}

// The address of row `row_index` of an array whose rows are `stride_bytes` apart.
Address row_address(Address array, uint row_index, uint stride_bytes) {
  return add(array, uvec2(row_index * stride_bytes, 0u));
}
