// Device memory, and the only file that knows what an Address is: two words, so that it needs no
// 64-bit integers. Drivers may compute an index's offset in 32 bits, so each array has its own.
//
//   BINDINGS         if defined, an Address is an offset in bytes and a slot; see gen/compile/slots.h
//   COHERENT_MEMORY  must be defined if memory_barrier() is to order anything
//   UNGUARDED_LOADS  if defined, a network's places past the end load the invocation's first again, with no branch
#extension GL_KHR_memory_scope_semantics : require
#define Address uvec2

#ifdef COHERENT_MEMORY
#define BUFFER coherent buffer
#else
#define BUFFER buffer
#endif

#ifdef UNGUARDED_LOADS
const bool GUARDS_LOADS = false;
#else
const bool GUARDS_LOADS = true;
#endif

#ifndef BINDINGS

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(buffer_reference, std430, buffer_reference_align = 4) BUFFER Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) BUFFER WordPairs { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) BUFFER WordQuads { uvec4 at[]; };
#define WORD(array, index) Words(array).at[index]
#define WORD_PAIR(array, index) WordPairs(array).at[index]
#define WORD_QUAD(array, index) WordQuads(array).at[index]

#else

layout(binding = 0, std430) BUFFER Words { uint at[]; } word_slots[16];
layout(binding = 0, std430) BUFFER WordPairs { uvec2 at[]; } pair_slots[16];
layout(binding = 0, std430) BUFFER WordQuads { uvec4 at[]; } quad_slots[16];
#define WORD(array, index) word_slots[array.y].at[array.x / 4u + index]
#define WORD_PAIR(array, index) pair_slots[array.y].at[array.x / 8u + index]
#define WORD_QUAD(array, index) quad_slots[array.y].at[array.x / 16u + index]

#endif

uint load_word(Address array, uint index) { return WORD(array, index); }
uvec2 load_word_pair(Address array, uint index) { return WORD_PAIR(array, index); }
uvec4 load_word_quad(Address array, uint index) { return WORD_QUAD(array, index); }

void store(Address array, uint index, uint word) { WORD(array, index) = word; }
void store(Address array, uint index, uvec2 words) { WORD_PAIR(array, index) = words; }
void store(Address array, uint index, uvec4 words) { WORD_QUAD(array, index) = words; }

// For words that workgroups share while they run. Each is relaxed: it orders nothing but that word.
uint atomic_add(Address array, uint index, uint word) { return atomicAdd(WORD(array, index), word); }
uint atomic_and(Address array, uint index, uint word) { return atomicAnd(WORD(array, index), word); }
uint atomic_or(Address array, uint index, uint word) { return atomicOr(WORD(array, index), word); }
uint atomic_max(Address array, uint index, uint word) { return atomicMax(WORD(array, index), word); }
uint atomic_load(Address array, uint index) {
  return atomicLoad(WORD(array, index), gl_ScopeDevice, 0, gl_SemanticsRelaxed);
}
void atomic_store(Address array, uint index, uint word) {
  atomicStore(WORD(array, index), word, gl_ScopeDevice, 0, gl_SemanticsRelaxed);
}

#ifndef BINDINGS
// Addresses as data, for the job queue.
bool is_null(Address array) { return array == Address(0u); }
uvec2 address_words(Address array) { return array; }
Address address_from(uvec2 words) { return words; }

// The array from there on. Constant indices from there cost no instructions.
Address advance_bytes(Address array, uint bytes) {
  uint carry;
  uint low = uaddCarry(array.x, bytes, carry);
  return Address(low, array.y + carry);
}
#else
Address advance_bytes(Address array, uint bytes) { return Address(array.x + bytes, array.y); }
#endif
Address advance(Address array, uint words) { return advance_bytes(array, words * 4u); }

// How far an array begins past a multiple of `bytes`, a power of two; and the word that it begins in.
uint misalignment(Address array, uint bytes) { return array.x % bytes; }
Address word_at(Address array) { return Address(array.x & ~3u, array.y); }
// An array of pairs from its second word on, or as it is.
Address word_of_pair(Address pairs, bool second) { return Address(pairs.x | uint(second) << 2, pairs.y); }

// Bits that differ from one array to another.
uint address_hash(Address array) { return array.x; }

// A barrier that orders the workgroup's uses of device memory too. Vulkan's memory model asks for
// it, and for coherent memory, wherever one invocation stores what another loads or stores, in
// either order. So most kernels that work in place let each invocation keep to its own places.
void memory_barrier() {
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared,
                 gl_SemanticsAcquireRelease);
}
