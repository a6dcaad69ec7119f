// Reading rows, from a buffer or an image. Include it after a push block with INPUT_MEMBERS.
//
// fetch_quad() starts the loads of a quad that begins within the row, and mapped_quad() turns what
// they got into mapped keys. They are apart so that many loads can be in flight. Keys past the
// row's end come out as anything, but are not read.
#include "top_k/candidate.glsl"

uint live_length(uint row_index) {
  uint live = row_length;
  if (lengths_on_device != 0u) live = min(live, load_word(row_lengths, row_index));
  return live;
}

// From an array of `count` whole Keys.
Quad fetch_keys(Address keys, uint quad, uint count) {
  Quad fetched;
  if (KEY_BITS == 32u && keys.x % 16u == 0u && quad < count / 4u) {
    uvec4 words = WordQuads(keys).at[quad];
    [[unroll]] for (uint j = 0u; j < 4u; ++j) fetched.key[j] = Key(words[j]);
  } else {
    [[unroll]] for (uint j = 0u; j < 4u; ++j) fetched.key[j] = load_key(keys, min(4u * quad + j, count - 1u));
  }
  return fetched;
}

Address row_keys(uint row_index) { return row_address(keys_in, row_index, row_stride * (STORED_BITS / 8u)); }

#if IMAGES
layout(set = 0, binding = 0) uniform sampler2D rows_image;

Quad fetch_quad(uint row_index, uint quad, uint count) {
  uvec4 words = floatBitsToUint(texelFetch(rows_image, ivec2(quad, row_index), 0));
  return Quad(Key[4](words.x, words.y, words.z, words.w));
}
Key fetched_key(uint row_index, Quad fetched, uint place) { return fetched.key[place]; }
#elif STORED_BITS == 16
// The aligned words that hold the quad: two, or three if the row begins in the middle of one.
Quad fetch_quad(uint row_index, uint quad, uint count) {
  Address keys = row_keys(row_index);
  Address words = Address(keys.x & ~3u, keys.y);
  uint skipped = keys.x / 2u % 2u, last = (skipped + count - 1u) / 2u;
  Quad fetched = Quad(Key[4](load_word(words, 2u * quad), load_word(words, min(2u * quad + 1u, last)), 0u, 0u));
  if (skipped != 0u) fetched.key[2] = load_word(words, min(2u * quad + 2u, last));
  return fetched;
}
Key fetched_key(uint row_index, Quad fetched, uint place) {
  uint skipped = row_keys(row_index).x / 2u % 2u;
  uint word = mix(fetched.key[place / 2u], fetched.key[(place + 1u) / 2u], skipped != 0u);
  return word << ((place + skipped + 1u) % 2u * 16u) & ~SPARE_BITS;
}
#else
Quad fetch_quad(uint row_index, uint quad, uint count) { return fetch_keys(row_keys(row_index), quad, count); }
Key fetched_key(uint row_index, Quad fetched, uint place) { return fetched.key[place]; }
#endif

Quad mapped_quad(uint row_index, Quad fetched) {
  KeyOrder order = best_first(key_kind, largest);
  Quad mapped;
  [[unroll]] for (uint j = 0u; j < 4u; ++j) mapped.key[j] = map_key(order, fetched_key(row_index, fetched, j));
  return mapped;
}

const Quad NO_KEYS = Quad(Key[4](Key(0u), Key(0u), Key(0u), Key(0u)));
