// Reading rows, from a buffer or an image. Include it after a push block with INPUT_MEMBERS.
//
// Keys past a row's end come out as anything, but are not read.
//
//   QUADS  that an invocation reads at a time
#include "top_k/candidate.glsl"

uint live_length(uint row_index) {
  uint live = row_length;
  if (lengths_on_device != 0u) live = min(live, load_word(row_lengths, row_index));
  return live;
}

Address row_keys(uint row_index) { return row_address(keys_in, row_index, row_stride * (STORED_BITS / 8u)); }

// fetch_quad() starts the loads of a quad that begins within the row, at any alignment, and
// fetched_key() takes a key from what they got.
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
Quad fetch_quad(uint row_index, uint quad, uint count) {
  Quad fetched;
  [[unroll]] for (uint j = 0u; j < 4u; ++j) {
    fetched.key[j] = load_key(row_keys(row_index), min(4u * quad + j, count - 1u));
  }
  return fetched;
}
Key fetched_key(uint row_index, Quad fetched, uint place) { return fetched.key[place]; }
#endif

#if KEY_BITS == 32
// The same as map_key(), in fewer instructions: either `flip` is the sign bit or less, and then
// amounts to adding; or it has all lower bits too, and amounts to subtracting from it.
Key mapped_key(KeyOrder order, Key key) {
  return flip_if_negative(order, key) * (largest != 0u ? ~0u : 1u) + (order.flip + order.offset);
}
Quad load_aligned_quad(Address keys, uint quad) {
  uvec4 words = WordQuads(keys).at[quad];
  return Quad(Key[4](words.x, words.y, words.z, words.w));
}
#else
#define mapped_key map_key
Quad load_aligned_quad(Address keys, uint quad) {
  uvec4 low = WordQuads(keys).at[2u * quad], high = WordQuads(keys).at[2u * quad + 1u];
  return Quad(Key[4](low.xy, low.zw, high.xy, high.zw));
}
#endif

// The mapped keys of the quads numbered `quad`, of a row of `count`, which is not 0. Only the first
// `wanted` are read. All loads begin before the first is waited for.
Quad[QUADS] read_row(uint row_index, uint count, uint quad[QUADS], uint wanted) {
  Quad keys[QUADS];
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) keys[q] = NO_KEYS;
  uint aligned_quads = IMAGES == 0 && STORED_BITS != 16 && row_keys(row_index).x % 16u == 0u ? count / 4u : 0u;
  if (aligned_quads > 0u) {
    FOR_EACH_QUAD(q, wanted) keys[q] = load_aligned_quad(row_keys(row_index), min(quad[q], aligned_quads - 1u));
  }
  BRANCH if (4u * aligned_quads < count) {
    FOR_EACH_QUAD(q, wanted) {
      if (quad[q] >= aligned_quads && 4u * quad[q] < count) keys[q] = fetch_quad(row_index, quad[q], count);
    }
  }
  KeyOrder order = best_first(key_kind, largest);
  FOR_EACH_QUAD(q, wanted) {
    Quad fetched = keys[q];
    [[unroll]] for (uint j = 0u; j < 4u; ++j) keys[q].key[j] = mapped_key(order, fetched_key(row_index, fetched, j));
  }
  return keys;
}
