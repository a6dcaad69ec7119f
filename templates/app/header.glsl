// HotSort for your own compute shader. Include it after #version 450, or a later one, and declare
//
//   layout(local_size_x = HOTSORT_INVOCATIONS) in;
//
// Each invocation holds HOTSORT_ROWS keys in hotsort_keys, and for pairs as many values in
// hotsort_values. They are plain bits: a uint, or a uvec2 with the low word in x. A subgroup's keys
// are a slab, and a workgroup's a block. Row r is either "linear", at hotsort_slab_index(r) or
// hotsort_block_index(r), or "ranked", at hotsort_slab_rank(r) or hotsort_block_rank(r).
//
//   hotsort_sort_subgroup(count, descending)   each slab's first `count`, from linear to ranked
//   hotsort_sort_workgroup(count, descending)  the block's first `count`, from linear to ranked
//   hotsort_to_linear(), hotsort_to_ranked()   move each slab from one to the other
//   hotsort_key_before(r, before_slab)         the key of the rank before row r's, in a ranked slab
//
// A slab-order array is loaded at the linear indices, and is then ranked. Pairs with equal keys order
// by value. Every invocation of the workgroup must reach each call. Every name here begins with
// hotsort_ or HOTSORT_; those that begin with hotsort_detail_ may change.
//
// On NVIDIA, keep subgroup reductions out of a shader that sorts: they can break a large kernel.
#include "block/network.glsl"
#include "block/pair.glsl"
#include "lib/request.glsl"

const uint HOTSORT_LANES = LANES;
const uint HOTSORT_ROWS = ROWS;
const uint HOTSORT_SUBGROUPS = SLABS;
const uint HOTSORT_INVOCATIONS = INVOCATIONS;
const uint HOTSORT_SLAB_KEYS = SLAB_KEYS;
const uint HOTSORT_BLOCK_KEYS = BLOCK_KEYS;

Key hotsort_keys[ROWS];

#if VALUE_WORDS == 0
Value row_value(uint r) { return 0u; }
void set_row_value(uint r, Value value) {}
#else
Value hotsort_values[ROWS];
Value row_value(uint r) { return hotsort_values[r]; }
void set_row_value(uint r, Value value) { hotsort_values[r] = value; }
#endif

uint hotsort_lane() { return lane(); }
uint hotsort_subgroup() { return subgroup(); }
uint hotsort_slab_index(uint r) { return r * LANES + lane(); }
uint hotsort_slab_rank(uint r) { return lane() * ROWS + r; }
uint hotsort_block_index(uint r) { return linear_index(r); }
uint hotsort_block_rank(uint r) { return invocation() * ROWS + r; }

// Rows from `count` on, by the index that begins at `first`, take no part.
void sort_rows(uint invocations, uint first, uint count, bool descending) {
  KeyOrder order = key_order(KEY_KIND << REQUEST_KEY_KIND | uint(KEY_BITS) << REQUEST_HIGH_BIT |
                             uint(descending) << REQUEST_DESCENDING);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    row[r] = INFINITY;
    if (first + r * LANES < count) row[r] = make_pair(map_key(order, hotsort_keys[r]), row_value(r));
  }
  sort_across(invocations);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    hotsort_keys[r] = unmap_key(order, key_of(row[r]));
    set_row_value(r, value_of(row[r]));
  }
}

void hotsort_sort_subgroup(uint count, bool descending) { sort_rows(LANES, lane(), count, descending); }

void hotsort_sort_workgroup(uint count, bool descending) {
  sort_rows(CEIL_DIV(clamp(count, 1u, BLOCK_KEYS), SLAB_KEYS) * LANES, linear_index(0u), count, descending);
  // The next call may write shared memory at once.
  barrier();
}

void transpose_rows(bool to_linear) {
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) row[r] = make_pair(hotsort_keys[r], row_value(r));
  transpose_slabs(to_linear);
  barrier();
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    hotsort_keys[r] = key_of(row[r]);
    set_row_value(r, value_of(row[r]));
  }
}

void hotsort_to_linear() { transpose_rows(true); }
void hotsort_to_ranked() { transpose_rows(false); }

Key hotsort_key_before(uint r, Key before_slab) {
  if (r > 0u) return hotsort_keys[max(r, 1u) - 1u];
  uint neighbour = (lane() + LANES - 1u) % LANES;
  uvec2 last = widen(hotsort_keys[ROWS - 1u]);
  last.x = shuffle(last.x, neighbour);
  if (KEY_BITS == 64u) last.y = shuffle(last.y, neighbour);
  return lane() == 0u ? before_slab : Key(last);
}
