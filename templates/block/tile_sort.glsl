// Sorts one tile stably, for any request: by a bucket sort where the keys are spread evenly enough, and
// otherwise by the block radix sort.
//
// The bucket sort cuts the keys' range into as many equal bins as the tile has places. An element's
// rank is where its bin begins, plus the smaller elements in it, which it counts. That is one step however
// wide the keys are. It gives up at a bin of more than CROWD, or at a tie that it cannot break.
//
// The tile is as block/radix_sort.glsl takes it.
#include "block/radix_sort.glsl"

const uint CROWD = 24u;

shared uint bins_failed;

// An element's bin is its distance from the lowest key, cut to 16 bits, times a scale with 16 bits of fraction.
// Its word orders it within the bin, as the sign of a difference: it is the distance, with the top wrapped away,
// and above its place if there is room.
struct Bins {
  Key lowest;
  uint shift;
  uint scale;
  uint dropped_bits;
  uint place_bits;
};

Bins choose_bins(Key range, uint elements, uint request) {
  uint shift = max(bit_width(range), 16u) - 16u;
  uint scale = (min(TILE_ELEMENTS, 65535u) << 16) / (low_word(shift_right(range, shift)) + 1u);
  uint bin_bits = bit_width(65536u / scale + 1u) + shift, place_bits = bit_width(elements);
  bool has_places = bin_bits + place_bits < 32u && !ties_by_value(request);
  return Bins(lowest_field(), shift, scale, max(bin_bits, 30u) - 30u, has_places ? place_bits : 0u);
}

// A span is where a bin begins, its size from bit 16 on, and from bit 24 on the smaller words met so far.
// Says whether any words tie.
bool count_smaller(uint words[ROWS], inout uint spans[ROWS]) {
  uint largest = 0u;
  int equal = 0;  // Each element meets itself.
  FOR_EACH_ROW(r) {
    largest = max(largest, spans[r] >> 16);
    equal -= int(spans[r] >> 16 != 0u);
  }
  [[dont_unroll]] for (uint met = 0u; met < largest; met += 2u) {
    FOR_EACH_ROW(r) {
      uint first = spans[r] & 0xFFFFu, size = spans[r] >> 16 & 0xFFu;
      [[unroll]] for (uint i = 0u; i < 2u; ++i) {
        bool within = met + i < size;
        int difference = mix(1, int(tile_words[mix(0u, first + met + i, within)] - words[r]), within);
        spans[r] += mix(0u, 1u << 24, difference < 0);
        equal += int(difference == 0);
      }
    }
  }
  return equal != 0;
}

// Says whether it has found the ranks. It needs zeros in tile_words and bins_failed, and ends with a barrier.
bool rank_by_bins(Tile tile, uint elements, uint request, const Bins bins, out uint ranks[ROWS]) {
  KeyOrder order = key_order(request);
#define distance_of(r) subtract(compared_bits(order, tile.key[r]), bins.lowest)
  uint words[ROWS], spans[ROWS], slots[ROWS], largest = 0u;
  CLEAR_ROWS(words);
  CLEAR_ROWS(spans);
  CLEAR_ROWS(slots);
  CLEAR_ROWS(ranks);
  FOR_EACH_HELD_ROW(r, elements) {
    uint bin = (bits_from(distance_of(r), bins.shift) & 0xFFFFu) * bins.scale >> 16;
    if (tile_place(r) < elements) slots[r] = bin | atomicAdd(tile_words[bin], 1u) << 16;
  }
  barrier();
  uint own = invocation() * ROWS;
  SCAN_COUNTERS(FOR_EACH_ROW(r), tile_words[own + r],
                (tile_words[own + r] = before | counted << 16, largest = max(largest, counted)))
  if (largest > CROWD) atomicOr(bins_failed, 1u);
  barrier();
  if (bins_failed != 0u) return false;

  FOR_EACH_HELD_ROW(r, elements) spans[r] = mix(tile_place(r), tile_words[slots[r] & 0xFFFFu], tile_place(r) < elements);
  barrier();
  FOR_EACH_HELD_ROW(r, elements) {
    uint distance = low_word(shift_right(distance_of(r), bins.dropped_bits));
    words[r] = distance << bins.place_bits | tile_place(r) & (1u << bins.place_bits) - 1u;
    tile_words[(spans[r] & 0xFFFFu) + (slots[r] >> 16)] = words[r];
  }
  barrier();
  if (count_smaller(words, spans)) atomicOr(bins_failed, 1u);
  FOR_EACH_ROW(r) ranks[r] = (spans[r] & 0xFFFFu) + (spans[r] >> 24);
  barrier();
  return bins_failed == 0u;
}

// A barrier must come before.
void sort_tile(inout Tile tile, uint elements, uint request) {
  FOR_EACH_ROW(r) tile_words[tile_place(r)] = 0u;
  if (invocation() == 0u) bins_failed = 0u;
  find_bounds(tile, elements, request);
  Key range = subtract(highest_field(), lowest_field());
  // For two digits the radix sort is about as fast, whatever the keys are.
  bool sorted = bit_width(range) > key_order(request).low_bit + 2u * DIGIT_BITS;
  if (sorted) {
    uint ranks[ROWS];
    sorted = rank_by_bins(tile, elements, request, choose_bins(range, elements, request), ranks);
    if (sorted) {
      move_to_ranks(tile.key, ranks, elements);
      if (VALUE_WORDS != 0u) move_to_ranks(tile.value, ranks, elements);
    }
  }
  if (!sorted) radix_sort_in_bounds(tile, elements, request);
}
