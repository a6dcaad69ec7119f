// The quick way to sort the list: spread it over the bins of the histogram, by the place of each
// key in the list's range, and let each candidate count the better ones in its bin. The histogram
// must be clear. Every invocation must reach each call.
#include "top_k/candidate.glsl"
#include "top_k/histogram.glsl"
#include "top_k/list.glsl"

// The work in a bin is quadratic. A list no longer than this is one bin.
const uint MOST_IN_BIN = min(64u, CAPACITY / 4u);

shared uint least_word, most_word;
shared bool crowded;

// A barrier must follow before the sort.
void start_bin_sort() {
  if (invocation() == 0u) {
    least_word = ~0u;
    most_word = 0u;
    crowded = false;
  }
}

uint leading_word(Element element) { return top_word(key_of(element)); }

// Groups the list by bins, and gives the slots of the bin of each of `share`. If a bin would be too
// full, it returns false and leaves the list as it was.
bool spread_over_bins(inout uint first[SHARE], inout uint end[SHARE]) {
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
  least = least_word;
  uint shift = uint(findMSB((most_word - least) >> DIGIT_BITS) + 1);

  uint place[SHARE];
  FOR_EACH_SHARED(i) {
    place[i] = atomicAdd(histogram[(leading_word(share[i]) - least) >> shift], 1u);
    if (place[i] == MOST_IN_BIN) crowded = true;
  }
  barrier();
  bool spread = !crowded;
  if (spread) {
    counts_to_starts();
    FOR_EACH_SHARED(i) {
      uint bin = (leading_word(share[i]) - least) >> shift;
      first[i] = histogram[bin];
      if (bin + 1u < BINS) end[i] = histogram[bin + 1u];
      tile_store(first[i] + place[i], share[i]);
    }
    barrier();
  }
  return spread;
}

// Leaves `row` as load_rows() would from the sorted list; or returns false, and changes nothing.
bool bin_sort_list() {
  load_share();
  uint first[SHARE], end[SHARE];
  [[unroll]] for (uint i = 0u; i < SHARE; ++i) {
    first[i] = 0u;
    end[i] = listed;
  }
  bool spread = true;
  if (listed > MOST_IN_BIN) spread = spread_over_bins(first, end);
  if (spread) {
    // The optimizer unrolls no loop that holds a rolled one, so the bins are walked side by side.
    uint rank[SHARE] = first, longest = 0u;
    FOR_EACH_SHARED(i) longest = max(longest, end[i] - first[i]);
    if (listed <= INVOCATIONS) {
      for (uint turn = 0u; turn < longest; ++turn) {
        Element other = tile_load(first[0] + turn);
        rank[0] += uint(ELEMENT_LESS(other, share[0]));
      }
    } else {
      for (uint turn = 0u; turn < longest; ++turn) {
        FOR_EACH_SHARED(i) {
          Element other = INFINITY;
          if (first[i] + turn < end[i]) other = tile_load(first[i] + turn);
          rank[i] += uint(ELEMENT_LESS(other, share[i]));
        }
      }
    }
    barrier();
    FOR_EACH_SHARED(i) tile_store(rank[i], share[i]);
    barrier();
    load_rows();
  }
  return spread;
}
