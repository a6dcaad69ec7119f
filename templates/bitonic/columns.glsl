// A pass over global memory that needs no shared memory and no shuffles. Runs are cut into CHUNKS
// chunks of `chunk` elements, and an invocation orders a column: one element from each.
//
//   CHUNKS        a power of two
//   COLUMNS       of each invocation
//   MERGE_COLUMN  the network
#include "bitonic/merge_pass.glsl"
#include "lib/pair.glsl"

layout(push_constant) uniform Push {
  MERGE_PASS_MEMBERS
  uint chunk;
};

// With `flip`, the chunks of a run's right half are read backwards.
void merge_columns(bool flip) {
  uint total = live_count(request, count, count_address);
  uint left[COLUMNS], right[COLUMNS], end[COLUMNS];
  bool idle = true;
  [[unroll]] for (uint c = 0u; c < COLUMNS; ++c) {
    uint column = (ordered_workgroup_index(backwards) * COLUMNS + c) * INVOCATIONS + gl_LocalInvocationIndex;
    uint run = column / chunk * chunk * CHUNKS, offset = column % chunk;
    left[c] = run + offset;
    right[c] = run + mix(offset, chunk - 1u - offset, flip);
    // A column that cannot be out of order is left alone.
    bool wanted = flip ? right[c] + CHUNKS / 2u * chunk < total
                       : left[c] + chunk < total && span_needs_merge(run, span, total);
    end[c] = mix(0u, total, wanted);
    idle = idle && !wanted;
  }
  if (idle) return;

  Element held[COLUMNS * CHUNKS];
#define FOR_EACH_HELD(i) [[unroll]] for (uint i = 0u; i < COLUMNS * CHUNKS; ++i)
#define INDEX_OF(i) (mix(right[i / CHUNKS], left[i / CHUNKS], i % CHUNKS < CHUNKS / 2u) + i % CHUNKS * chunk)
  FOR_EACH_HELD(i) {
    held[i] = INFINITY;
    if (INDEX_OF(i) < end[i / CHUNKS]) held[i] = load_pair(keys, values, INDEX_OF(i));
  }
  [[unroll]] for (uint first = 0u; first < COLUMNS * CHUNKS; first += CHUNKS) {
    MERGE_COLUMN(held, first)
  }
  FOR_EACH_HELD(i) {
    if (INDEX_OF(i) < end[i / CHUNKS]) store_pair(keys, values, INDEX_OF(i), held[i]);
  }
}
