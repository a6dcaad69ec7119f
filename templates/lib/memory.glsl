// Global memory. An Address is two words, so that it needs no 64-bit integers. Drivers may compute
// an index's offset in 32 bits, so each array has its own Address.
//
//   LOAD_BINDING, STORE_BINDING  if defined, the storage buffers that take the place of addresses
//   COHERENT_MEMORY              if defined, a workgroup can read what it stored before a memory barrier
#define Address uvec2

#ifndef STORE_BINDING

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

#ifdef COHERENT_MEMORY
#define BUFFER coherent buffer
#else
#define BUFFER buffer
#endif
layout(buffer_reference, std430, buffer_reference_align = 4) BUFFER Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) BUFFER WordPairs { uvec2 at[]; };

uint load_word(Address array, uint index) { return Words(array).at[index]; }
uvec2 load_word_pair(Address array, uint index) { return WordPairs(array).at[index]; }

void store(Address array, uint index, uint word) { Words(array).at[index] = word; }
void store(Address array, uint index, uvec2 words) { WordPairs(array).at[index] = words; }

#else

// Here an Address is an offset in bytes, in x.
layout(binding = LOAD_BINDING, std430) readonly buffer LoadedWords { uint loaded_words[]; };
layout(binding = LOAD_BINDING, std430) readonly buffer LoadedPairs { uvec2 loaded_pairs[]; };
layout(binding = STORE_BINDING, std430) writeonly buffer StoredWords { uint stored_words[]; };
layout(binding = STORE_BINDING, std430) writeonly buffer StoredPairs { uvec2 stored_pairs[]; };

uint load_word(Address array, uint index) { return loaded_words[array.x / 4u + index]; }
uvec2 load_word_pair(Address array, uint index) { return loaded_pairs[array.x / 8u + index]; }

void store(Address array, uint index, uint word) { stored_words[array.x / 4u + index] = word; }
void store(Address array, uint index, uvec2 words) { stored_pairs[array.x / 8u + index] = words; }

#endif

// The array from that word on. Constant indices from there cost no instructions.
Address advance(Address array, uint words) {
  uint carry;
  uint low = uaddCarry(array.x, words * 4u, carry);
  return Address(low, array.y + carry);
}
