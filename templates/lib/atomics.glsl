// Words of global memory that workgroups share while they run. Each call is relaxed: it orders
// nothing but that one word.
#extension GL_KHR_memory_scope_semantics : require
#include "lib/memory.glsl"

uint atomic_add(Address array, uint index, uint word) { return atomicAdd(Words(array).at[index], word); }
uint atomic_and(Address array, uint index, uint word) { return atomicAnd(Words(array).at[index], word); }
uint atomic_or(Address array, uint index, uint word) { return atomicOr(Words(array).at[index], word); }
uint atomic_min(Address array, uint index, uint word) { return atomicMin(Words(array).at[index], word); }
uint atomic_max(Address array, uint index, uint word) { return atomicMax(Words(array).at[index], word); }

uint atomic_load(Address array, uint index) {
  return atomicLoad(Words(array).at[index], gl_ScopeDevice, 0, gl_SemanticsRelaxed);
}
void atomic_store(Address array, uint index, uint word) {
  atomicStore(Words(array).at[index], word, gl_ScopeDevice, 0, gl_SemanticsRelaxed);
}
