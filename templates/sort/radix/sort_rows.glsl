// Sorts one tile by several digits, from the least significant up. Every pass is a stable ranking, and
// the elements stay in the workgroup between them.
#include "sort/radix/rows.glsl"

// The kernel clears this. A pass that is noted here is ranked by ballots.
shared uint disordered_passes;

bool ranks_are_stable(uint pass) {
  if (sees_unstable_ranks()) atomicOr(disordered_passes, 1u << pass);
  barrier();
  return (disordered_passes >> pass & 1u) == 0u;
}

// `left` has a bit for each pass to make.
void sort_rows(uint left, uint elements) {
  bool surely = RANK_BY_ATOMICS == 0;
  while (left != 0u) {
    uint pass = findLSB(left);
    take_digits(digit_of_pass(request, pass), elements);
    rank_tile(surely);
    if (RANK_BY_ATOMICS == 0 || surely || ranks_are_stable(pass)) {
      move_to_ranks(row_key);
      if (VALUE_WORDS != 0u) move_to_ranks(row_value);
      barrier();
      left &= left - 1u;
    } else {
      surely = true;
    }
  }
}

void store_rows(KeyOrder order, Address keys, Address values, uint elements) {
  FOR_EACH_ROW(r) {
    if (tile_place(r) < elements) {
      if (has_key_output(request)) store(keys, tile_place(r), unmap_key(order, row_key[r]));
      store_value(values, tile_place(r), row_value[r]);
    }
  }
}
