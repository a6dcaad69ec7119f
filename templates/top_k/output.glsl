// Writing results, to buffers or images. Include it after a push block with OUTPUT_MEMBERS.
//
//   KEY_FORMAT  of the image of keys
#include "top_k/candidate.glsl"

// store_keys() and store_indices() take a quad that begins below k. In a buffer they leave out what
// lies past k; in an image they write it as 0.
#if IMAGES
layout(set = 0, binding = 1, KEY_FORMAT) uniform writeonly image2D keys_image;
layout(set = 0, binding = 2, rgba32i) uniform writeonly iimage2D indices_image;

uvec4 zero_past_k(uint quad, uvec4 words) {
  return mix(uvec4(0u), words, lessThan(uvec4(0u, 1u, 2u, 3u), uvec4(k - 4u * quad)));
}
void store_keys(uint row_index, uint quad, Quad keys) {
  uvec4 words = uvec4(keys.key[0], keys.key[1], keys.key[2], keys.key[3]);
  imageStore(keys_image, ivec2(quad, row_index), uintBitsToFloat(zero_past_k(quad, words)));
}
void store_indices(uint row_index, uint quad, uvec4 indices) {
  imageStore(indices_image, ivec2(quad, row_index), ivec4(zero_past_k(quad, indices)));
}
#else
#if STORED_BITS == 16
// The other half of the word may be another invocation's, or the caller's.
void store_key(uint slot, Key key) {
  Address address = row_address(keys_out, slot, 2u);
  Words word = Words(Address(address.x & ~3u, address.y));
  uint shift = address.x % 4u * 8u;
  atomicAnd(word.at[0], ~(0xFFFFu << shift));
  atomicOr(word.at[0], key >> 16 << shift);
}
#else
void store_key(uint slot, Key key) { store(keys_out, slot, key); }
#endif

void store_keys(uint row_index, uint quad, Quad keys) {
  [[unroll]] for (uint j = 0u; j < 4u; ++j) {
    if (4u * quad + j < k) store_key(row_index * k + 4u * quad + j, keys.key[j]);
  }
}
void store_indices(uint row_index, uint quad, uvec4 indices) {
  [[unroll]] for (uint j = 0u; j < 4u; ++j) {
    if (4u * quad + j < k) store(indices_out, row_index * k + 4u * quad + j, indices[j]);
  }
}
#endif

// Writes the candidates of ranks `rank` and on, as far as `end` goes. `rank` and ROWS are multiples
// of 4. INFINITY makes a spare slot.
void write_results(uint row_index, uint rank, uint end, Element ranked[ROWS]) {
  KeyOrder order = best_first(key_kind, largest);
  [[unroll]] for (uint q = 0u; q < ROWS / 4u; ++q) {
    if (rank + 4u * q < end) {
      Quad keys;
      uvec4 indices;
      [[unroll]] for (uint j = 0u; j < 4u; ++j) {
        indices[j] = value_of(ranked[4u * q + j]);
        keys.key[j] = indices[j] == NO_INDEX ? Key(0u) : unmap_key(order, key_of(ranked[4u * q + j]));
      }
      if (writes_keys != 0u) store_keys(row_index, rank / 4u + q, keys);
      if (writes_indices != 0u) store_indices(row_index, rank / 4u + q, indices);
    }
  }
}
