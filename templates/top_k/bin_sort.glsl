// The quick way to sort the list: spread it over the bins of the histogram, by the place of each
// key in the list's range, and let each candidate count the better ones in its bin. The histogram
// must be clear. Every invocation must reach each call.
#include "top_k/candidate.glsl"
#include "top_k/histogram.glsl"
#include "top_k/list.glsl"

// The work in a bin is quadratic, but a long list's merge sort is slow too.
const uint MOST_IN_ONE_BIN = min(64u, CAPACITY / 4u);
const uint MOST_IN_BIN = clamp(CAPACITY / 16u, MOST_IN_ONE_BIN, 128u);

shared uint least_word, most_word, crowded;
shared uint slot_of_rank[CAPACITY];

// A barrier must follow before the sort.
void start_bin_sort() {
  if (invocation() == 0u) {
    least_word = ~0u;
    most_word = 0u;
    crowded = 0u;
  }
}

uint leading_word(Element element) { return top_word(key_of(element)); }

// The same in all invocations.
uint first_bin_word, bin_shift;

uint bin_of(Element element) { return (leading_word(element) - first_bin_word) >> bin_shift; }

// Groups the list by bins, and leaves their starts in the histogram. If a bin would be too full, it
// returns false and leaves the list as it was.
bool spread_over_bins() {
  load_share();
  uint least = ~0u, most = 0u;
  FOR_EACH_SHARED(i) {
    least = min(least, leading_word(share[i]));
    most = max(most, leading_word(share[i]));
  }
  if (invocation() < listed) {
    atomicMin(least_word, least);
    atomicMax(most_word, most);
  }
  barrier();
  first_bin_word = least_word;
  bin_shift = uint(findMSB((most_word - first_bin_word) >> DIGIT_BITS) + 1);

  uint place[SHARE];
  FOR_EACH_SHARED(i) {
    place[i] = atomicAdd(histogram[bin_of(share[i])], 1u);
    if (place[i] == MOST_IN_BIN) atomicOr(crowded, 1u);
  }
  barrier();
  bool spread = crowded == 0u;
  if (spread) {
    counts_to_starts();
    FOR_EACH_SHARED(i) shared_store(histogram[bin_of(share[i])] + place[i], share[i]);
    barrier();
  }
  return spread;
}

// As load_rows(), in the order of `slot_of_rank`.
void load_ranked_rows() {
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    row[r] = INFINITY;
    if (invocation() * ROWS + r < listed) row[r] = shared_load(slot_of_rank[invocation() * ROWS + r]);
  }
}

// Leaves `row` as load_rows() would from the sorted list; or returns false, and changes nothing.
bool bin_sort_list() {
  bool one_bin = listed <= MOST_IN_ONE_BIN, spread = true;
  if (!one_bin) spread = spread_over_bins();
  if (spread) {
    for (uint slot = invocation(); slot < listed; slot += INVOCATIONS) {
      Element own = shared_load(slot);
      uint first = 0u, end = listed;
      if (!one_bin) {
        first = histogram[bin_of(own)];
        if (bin_of(own) + 1u < BINS) end = histogram[bin_of(own) + 1u];
      }
      uint rank = first;
      for (uint other = first; other < end; ++other) {
        Element element = shared_load(other);
        rank += uint(ELEMENT_LESS(element, own));
      }
      slot_of_rank[rank] = slot;
    }
    barrier();
    load_ranked_rows();
  }
  return spread;
}
