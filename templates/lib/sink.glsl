// Writes elements, and rows of results.
//
//   IMAGES      if defined, results are those of two images
//   KEY_FORMAT  of the image of keys
#include "lib/records.glsl"
#include "lib/request.glsl"

// Where elements go. What it does not take is dropped.
struct Sink {
  Address keys;
  Address values;
  bool takes_keys;
  bool takes_values;
};

Sink stored_sink(Address keys, Address values) { return Sink(keys, values, true, true); }
Sink caller_sink(uint request, Address keys, Address values) {
  return Sink(keys, values, has_key_output(request), true);
}

// From that element on.
Sink advance(const Sink to, uint elements) {
  return Sink(advance_keys(to.keys, elements), advance(to.values, elements * VALUE_WORDS), to.takes_keys,
              to.takes_values);
}

#if STORED_BITS == 16
// The other half of the word may be another invocation's, or the caller's.
void store_row_key(Address keys, uint index, Key key) {
  uint word = word_of_narrow(keys, index), shift = mix(0u, 16u, is_high_half(keys, index));
  atomic_and(word_at(keys), word, ~(0xFFFFu << shift));
  atomic_or(word_at(keys), word, key >> 16 << shift);
}
#else
void store_row_key(Address keys, uint index, Key key) { store(keys, index, key); }
#endif

#if NARROW_KEYS
void store_key(const Sink to, uint index, Key key) {
  if (to.takes_keys) store_row_key(to.keys, index, key);
}

// Two that fill a word need no atomics.
void store_two_keys(const Sink to, uint index, Key key, Key next) {
  if (to.takes_keys) store(word_at(to.keys), word_of_narrow(to.keys, index), key >> 16 | next & 0xFFFF0000u);
}
#else
void store_key(const Sink to, uint index, Key key) {
  if (to.takes_keys) store(key_array(to.keys), spaced(index), key);
}
#endif

void store_value(const Sink to, uint index, Value value) {
  if (VALUE_WORDS != 0u && to.takes_values) store(value_array(to.keys, to.values), spaced(index), value);
}

// Stores a quad, with a word for each value, that begins within a row of `count`. In a buffer it
// leaves out what lies past the row's end; in an image it writes that as 0.
#ifdef IMAGES
layout(set = 0, binding = 1, KEY_FORMAT) uniform writeonly image2D keys_image;
layout(set = 0, binding = 2, rgba32i) uniform writeonly iimage2D values_image;

void store_quad(const Sink to, uint row_index, uint quad, uint count, Quad keys, uvec4 values) {
  bvec4 within = lessThan(uvec4(0u, 1u, 2u, 3u), uvec4(count - 4u * quad));
  uvec4 words = uvec4(keys.key[0], keys.key[1], keys.key[2], keys.key[3]);
  if (to.takes_keys) imageStore(keys_image, ivec2(quad, row_index), uintBitsToFloat(mix(uvec4(0u), words, within)));
  if (to.takes_values) imageStore(values_image, ivec2(quad, row_index), ivec4(mix(uvec4(0u), values, within)));
}
#else
void store_quad(const Sink to, uint row_index, uint quad, uint count, Quad keys, uvec4 values) {
#define FOR_EACH_WITHIN(j) [[unroll]] for (uint j = 0u; j < 4u; ++j) if (4u * quad + j < count)
  if (to.takes_keys) FOR_EACH_WITHIN(j) store_row_key(to.keys, row_index * count + 4u * quad + j, keys.key[j]);
  if (to.takes_values) FOR_EACH_WITHIN(j) store(to.values, row_index * count + 4u * quad + j, values[j]);
}
#endif
