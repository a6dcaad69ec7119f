// A long row is cut into equal chunks, with a workgroup for each.
//
//   TABLE_WORDS  of a chunk's table. Word b is how many of its keys lie before bin b of the last pass,
//                up to the bin after the last. The final word is how many are within the sample's bound.
#include "top_k/sample.glsl"
#include "top_k/summary.glsl"

struct Chunks {
  Address summaries;
  Address tables;
  Kept kept;
  uint each_row;
};
#define CHUNKS_MEMBERS \
  Address summaries;   \
  Address tables;      \
  KEPT_MEMBERS         \
  uint row_chunks;
#define PUSHED_CHUNKS Chunks(summaries, tables, PUSHED_KEPT, row_chunks)

const uint TABLE_WITHIN_BOUND = TABLE_WORDS - 1u;

// Chunks are numbered through all rows, as their workgroups are.
Address table_of(const Chunks chunks, uint number) { return advance(chunks.tables, number * TABLE_WORDS); }

// The workgroup's chunk, as it lies in the row. The last few of a row may be empty.
Chunk own_chunk(const Chunks chunks, const Input from) {
  uint count = from.live.count, each = CEIL_DIV(CEIL_DIV(count, chunks.each_row), 32u) * 32u;
  uint first = workgroup_index() % chunks.each_row * each;
  return chunk_of_row(from, first, min(each, count - min(count, first)));
}

// What the steps after the first pass must read of it, to find the `rank` best of the row.
Chunk own_remains(const Chunks chunks, const Input from, uint rank) {
  Chunk chunk = own_chunk(chunks, from);
  if (chunks.kept.room > 0u) {
    uint in_row = load_word(summary_of(chunks.summaries, from.live.row_index), SUMMARY_WITHIN_BOUND);
    uint in_chunk = load_word(table_of(chunks, workgroup_index()), TABLE_WITHIN_BOUND);
    chunk = remains_of(chunk, chunks.kept, rank, in_chunk, in_row);
  }
  return chunk;
}
