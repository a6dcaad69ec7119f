// Writing results: for each row, k keys and k indices.
#include "top_k/candidate.glsl"

struct Results {
  Sink to;
  KeyOrder order;
  uint k;
};
#define RESULTS_MEMBERS \
  Address keys_out;     \
  Address indices_out;  \
  uint writes_keys;     \
  uint writes_indices;
#define PUSHED_RESULTS \
  Results(Sink(keys_out, indices_out, writes_keys != 0u, writes_indices != 0u), best_first(key_kind, largest), k)

Key result_key(const Results results, Element winner) {
  return value_of(winner) == NO_INDEX ? Key(0u) : unmap_key(results.order, key_of(winner));
}

// Writes the candidates of ranks `rank` and on, as far as `end` goes, with `begin` added to their indices.
// `rank` and ROWS are multiples of 4. INFINITY makes a spare slot.
void write_results(const Results results, uint row_index, uint begin, uint rank, uint end, Element ranked[ROWS]) {
  [[unroll]] for (uint q = 0u; q < ROWS / 4u; ++q) {
    if (rank + 4u * q < end) {
      Quad keys;
      uvec4 indices;
      [[unroll]] for (uint j = 0u; j < 4u; ++j) {
        uint index = value_of(ranked[4u * q + j]);
        indices[j] = index == NO_INDEX ? NO_INDEX : begin + index;
        keys.key[j] = result_key(results, ranked[4u * q + j]);
      }
      store_quad(results.to, row_index, rank / 4u + q, results.k, keys, indices);
    }
  }
}
