// For a radix select in which a workgroup takes one chunk of a row.
//
//   TABLE_WORDS  of a chunk's table. Word b is how many of its keys lie before bin b of the last pass,
//                up to the bin after the last.
#include "top_k/kept.glsl"
#include "top_k/summary.glsl"

#define CHUNKS_MEMBERS \
  Address summaries;   \
  Address tables;      \
  KEPT_MEMBERS

// Chunks are numbered through all rows, as their workgroups are.
Address table_of(Address tables, uint number) { return advance(tables, number * TABLE_WORDS); }

// What the workgroup must read of its chunk, to find the `rank` best of the row. Every invocation must
// reach it.
Chunk own_remains(const Input from, const Kept kept, uint rank) {
  return remains_of(from, kept, workgroup_index() % kept.row_chunks, bound_suffices(from, kept, rank));
}
