// A bitonic sorting network across the lanes and slabs of a block.
//
//   SLABS_ROUNDED_UP  to a power of two; the missing slabs act as INFINITY
//   FLIP_SLABS        networks that merge the two sorted halves of 2, 4, ... elements
#include "block/slab.glsl"

// Orders one column of shared memory across `slabs` slabs. The right half is read backwards, in both
// layers and lanes.
void flip_column(uint slabs, uint first_slab, uint layer, uint layers) {
  Element column[SLABS_ROUNDED_UP];
  uint left = layer * INVOCATIONS + first_slab * LANES + lane();
  uint right = (layers - 1u - layer) * INVOCATIONS + first_slab * LANES + (LANES - 1u - lane());
#define COLUMN_SLOT(j) (mix(right, left, j < slabs / 2u) + j * LANES)
#define SLAB_EXISTS(j) (SLABS % slabs == 0u || first_slab + j < SLABS)
  [[unroll]] for (uint j = 0u; j < slabs; ++j) {
    column[j] = INFINITY;
    if (SLAB_EXISTS(j)) column[j] = shared_load(COLUMN_SLOT(j));
  }
  FLIP_SLABS(column, slabs)
  [[unroll]] for (uint j = 0u; j < slabs; ++j) {
    if (SLAB_EXISTS(j)) shared_store(COLUMN_SLOT(j), column[j]);
  }
}

// Each group of `slabs` slabs, a constant, holds two sorted halves. Afterwards its slabs are in
// order among themselves, and each is bitonic. The subgroups share out the columns.
void flip_slabs_of(uint slabs) {
  const uint groups = CEIL_DIV(SLABS, slabs);
  uint own = invocation();
  [[unroll]] for (uint round = 0u; round < ROUNDS; ++round) {
    stage_rows(round);
    barrier();
    [[unroll]] for (uint turn = 0u; turn < CEIL_DIV(groups * SHARED_ROWS, SLABS); ++turn) {
      uint item = turn * SLABS + subgroup();
      if ((turn + 1u) * SLABS <= groups * LAYERS(round) || item < groups * LAYERS(round)) {
        flip_column(slabs, item % groups * slabs, item / groups, LAYERS(round));
      }
    }
    barrier();
    FOR_EACH_LAYER(round, layer) row[ROW_OF_LAYER(round, layer)] = shared_load(layer * INVOCATIONS + own);
  }
}

// The loops of flip_slabs_of need a constant size, which an unrolled loop would give them too late.
#define FOR_EACH_GROUP_OF_SLABS(step) step(2u) step(4u) step(8u) step(16u) step(32u)

// After a flip of each two groups of `sorted` invocations, ends their merge.
void clean_across(uint sorted) {
  halve_lanes(min(sorted, LANES));
  MERGE_ROWS(row)
}

// Sorts the elements of each group of `invocations` invocations, rounded up to a power of two. Then
// invocation i of a group holds ranks i * ROWS and on.
#if UNROLL_STAGES
// Lanes and slabs are kept apart, since the optimizer copies a dead branch before it drops it.
void sort_across(uint invocations) {
  SORT_ROWS(row)
  [[unroll]] for (uint level = 0u; level < CEIL_LOG2(LANES); ++level) {
    if (1u << level < invocations) {
      flip_lanes(2u << level);
      clean_across(1u << level);
    }
  }
#define MERGE_SLABS_OF(size)                                           \
  if (SLABS_ROUNDED_UP >= size) if (size / 2u * LANES < invocations) { \
    flip_slabs_of(size);                                               \
    clean_across(LANES);                                               \
  }
  FOR_EACH_GROUP_OF_SLABS(MERGE_SLABS_OF)
}
#else
void sort_across(uint invocations) {
  SORT_ROWS(row)
  [[dont_unroll]] for (uint sorted = 1u; sorted < invocations; sorted *= 2u) {
    if (sorted < LANES) {
      flip_lanes(2u * sorted);
    } else {
      uint slabs = 2u * sorted / LANES;
#define FLIP_IF(size) if (SLABS_ROUNDED_UP >= size) if (slabs == size) flip_slabs_of(size);
      FOR_EACH_GROUP_OF_SLABS(FLIP_IF)
    }
    clean_across(sorted);
  }
}
#endif

// Sorts a block whose elements from linear_index() `count` on are INFINITY, into that same order.
void sort_block(uint count) {
  sort_across(CEIL_DIV(count, SLAB_KEYS) * LANES);
  transpose_slabs(true);
}
