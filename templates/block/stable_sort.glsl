// Sorts each group of a block's invocations for any request, although a network is not stable.
//
// It sorts places, and then fetches the elements through shared memory. Each place carries the compared
// bits and its current rank, which makes the order total and the sort stable. For ties by value, such
// sorts by the value come first, as wide as a key each. An Element is a key and one more word.
//
// An invocation stores only to the places that it loads from, so in place is safe.
#include "block/network.glsl"
#include "lib/request.glsl"

// The kernel defines these, for the places at striped_index(). A group's live places come first, and
// only those are loaded and stored. Every invocation reaches each call.
void load_own_keys(inout Key keys[ROWS]);
void load_own_values(inout Value values[ROWS]);
void store_own_keys(Key keys[ROWS]);
void store_own_values(Value values[ROWS]);

const uint VALUE_PASSES = CEIL_DIV(VALUE_WORDS * 32u, uint(KEY_BITS));

// The other places get what sorts last. They then stay last, as they come last.
void load_keys_or_last(const KeyOrder order, out Key keys[ROWS]) {
  FOR_EACH_ROW(r) keys[r] = unmap_key(order, ~Key(0u));
  load_own_keys(keys);
}

void load_values_or_last(out Value values[ROWS]) {
  FOR_EACH_ROW(r) values[r] = ~Value(0u);
  load_own_values(values);
}

// Replaces each of an array's rows with what lay at its origin.
#define FETCH(Type, array)                           \
  FOR_EACH_ROW(r) row[r] = Element(padded(array[r])); \
  fetch_rows(origin, lanes);                         \
  FOR_EACH_ROW(r) array[r] = Type(row[r]);

// A group has `invocations`, as in sort_across(). `lanes` are those of striped_index(), and
// `mixes_groups` says that they are more than a group's.
void sort_stably(uint request, uint invocations, uint lanes, bool mixes_groups) {
  KeyOrder order = key_order(request);
  Key keys[ROWS];
  Value values[ROWS];
  uint origin[ROWS];
  FOR_EACH_ROW(r) origin[r] = striped_index(0u, lanes) + r * lanes;
  uint first_pass = ties_by_value(request) ? 0u : VALUE_PASSES;
  [[dont_unroll]] for (uint pass = first_pass; pass <= VALUE_PASSES; ++pass) {
    if (pass < VALUE_PASSES) {
      load_values_or_last(values);
      FOR_EACH_ROW(r) keys[r] = Key(shift_right(widen(values[r]), pass * KEY_BITS));
    } else {
      load_keys_or_last(order, keys);
      FOR_EACH_ROW(r) keys[r] = compared_bits(order, map_key(order, keys[r]));
    }
    if (pass > first_pass) { FETCH(Key, keys) }
    FOR_EACH_ROW(r) row[r] = join(keys[r], (striped_index(0u, lanes) << 16) + origin[r] + (r * lanes << 16));
    if (mixes_groups) transpose_slabs(false, lanes);
    sort_across(invocations);
    transpose_slabs(true, lanes);
    FOR_EACH_ROW(r) origin[r] = row[r].x & 0xFFFFu;
  }

  FOR_EACH_ROW(r) keys[r] = unmap_key(order, Key(padded(row[r]).yz));
  if (!compares_all(order)) {
    load_own_keys(keys);
    FETCH(Key, keys)
  }
  store_own_keys(keys);
  if (VALUE_WORDS == 0u) return;
  load_values_or_last(values);
  FETCH(Value, values)
  store_own_values(values);
}
