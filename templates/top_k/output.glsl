// Writing results: for each row, k keys and k indices.
#include "top_k/candidate.glsl"

struct Results {
  Sink to;
  KeyOrder order;
  uint k;
  LiveRow live;  // Of which they are.
};
#define RESULTS_MEMBERS \
  Address keys_out;     \
  Address indices_out;  \
  uint writes_keys;     \
  uint writes_indices;
#define PUSHED_RESULTS(live) \
  Results(Sink(keys_out, indices_out, writes_keys != 0u, writes_indices != 0u), best_first(key_kind, largest), k, live)

// Whether a neighbour of a key that tied() has made becomes the same.
bool stands_for_several(const KeyOrder order, Key key) {
  const Key unit = Key(widen(1u << UNSTORED_BITS));
  return tied(order, subtract(key, unit)) == key || tied(order, add(key, unit)) == key;
}

// `index` counts from the row's start. In NumPy's order, a zero or a NaN gets its bits from there.
Key result_key(const Results results, Key mapped, uint index) {
  Key key = index == NO_INDEX ? Key(0u) : unmap_key(results.order, mapped);
  if (numpy_order()) {
    bool is_read = index != NO_INDEX && stands_for_several(results.order, mapped);
    BRANCH if (is_read) key = key_in_row(results.live, index_if(is_read, index));
  }
  return key;
}

// Writes the candidates of ranks `rank` and on, as far as `end` goes, with the row's begin added to their indices.
// `rank` and ROWS are multiples of 4. INFINITY makes a spare slot.
void write_results(const Results results, uint rank, uint end, Element ranked[ROWS]) {
  [[unroll]] for (uint q = 0u; q < ROWS / 4u; ++q) {
    if (rank + 4u * q < end) {
      Quad keys;
      uvec4 indices;
      [[unroll]] for (uint j = 0u; j < 4u; ++j) {
        uint index = value_of(ranked[4u * q + j]);
        indices[j] = index == NO_INDEX ? NO_INDEX : results.live.begin + index;
        keys.key[j] = result_key(results, key_of(ranked[4u * q + j]), indices[j]);
      }
      store_quad(results.to, results.live.row_index, rank / 4u + q, results.k, keys, indices);
    }
  }
}
