// Device memory, and the only file that knows what an Address is: two words, so that it needs no
// 64-bit integers. Drivers may compute an index's offset in 32 bits, so each array has its own.
//
//   LOAD_BINDING, STORE_BINDING  if defined, the storage buffers that take the place of addresses
//   COHERENT_MEMORY              must be defined if memory_barrier() is to order anything
#extension GL_KHR_memory_scope_semantics : require
#define Address uvec2

#ifdef COHERENT_MEMORY
#define BUFFER coherent buffer
#else
#define BUFFER buffer
#endif

#ifndef STORE_BINDING

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(buffer_reference, std430, buffer_reference_align = 4) BUFFER Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) BUFFER WordPairs { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) BUFFER WordQuads { uvec4 at[]; };

uint load_word(Address array, uint index) { return Words(array).at[index]; }
uvec2 load_word_pair(Address array, uint index) { return WordPairs(array).at[index]; }
uvec4 load_word_quad(Address array, uint index) { return WordQuads(array).at[index]; }

void store(Address array, uint index, uint word) { Words(array).at[index] = word; }
void store(Address array, uint index, uvec2 words) { WordPairs(array).at[index] = words; }
void store(Address array, uint index, uvec4 words) { WordQuads(array).at[index] = words; }

// For words that workgroups share while they run. Each is relaxed: it orders nothing but that word.
uint atomic_add(Address array, uint index, uint word) { return atomicAdd(Words(array).at[index], word); }
uint atomic_and(Address array, uint index, uint word) { return atomicAnd(Words(array).at[index], word); }
uint atomic_or(Address array, uint index, uint word) { return atomicOr(Words(array).at[index], word); }
uint atomic_max(Address array, uint index, uint word) { return atomicMax(Words(array).at[index], word); }
uint atomic_load(Address array, uint index) {
  return atomicLoad(Words(array).at[index], gl_ScopeDevice, 0, gl_SemanticsRelaxed);
}
void atomic_store(Address array, uint index, uint word) {
  atomicStore(Words(array).at[index], word, gl_ScopeDevice, 0, gl_SemanticsRelaxed);
}

// Addresses as data, for the job queue.
bool is_null(Address array) { return array == Address(0u); }
uvec2 address_words(Address array) { return array; }
Address address_from(uvec2 words) { return words; }

#else

// Here an Address is an offset in bytes, in x.
layout(binding = LOAD_BINDING, std430) readonly BUFFER LoadedWords { uint loaded_words[]; };
layout(binding = LOAD_BINDING, std430) readonly BUFFER LoadedPairs { uvec2 loaded_pairs[]; };
layout(binding = STORE_BINDING, std430) writeonly BUFFER StoredWords { uint stored_words[]; };
layout(binding = STORE_BINDING, std430) writeonly BUFFER StoredPairs { uvec2 stored_pairs[]; };

uint load_word(Address array, uint index) { return loaded_words[array.x / 4u + index]; }
uvec2 load_word_pair(Address array, uint index) { return loaded_pairs[array.x / 8u + index]; }

void store(Address array, uint index, uint word) { stored_words[array.x / 4u + index] = word; }
void store(Address array, uint index, uvec2 words) { stored_pairs[array.x / 8u + index] = words; }

#endif

// The array from there on. Constant indices from there cost no instructions.
Address advance_bytes(Address array, uint bytes) {
  uint carry;
  uint low = uaddCarry(array.x, bytes, carry);
  return Address(low, array.y + carry);
}
Address advance(Address array, uint words) { return advance_bytes(array, words * 4u); }

// How far an array begins past a multiple of `bytes`, a power of two; and the word that it begins in.
uint misalignment(Address array, uint bytes) { return array.x % bytes; }
Address word_at(Address array) { return Address(array.x & ~3u, array.y); }

// Bits that differ from one array to another.
uint address_hash(Address array) { return array.x; }

// A barrier that orders the workgroup's uses of device memory too. Vulkan's memory model asks for
// it, and for coherent memory, wherever one invocation stores what another loads or stores, in
// either order. So most kernels that work in place let each invocation keep to its own places.
void memory_barrier() {
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared,
                 gl_SemanticsAcquireRelease);
}
