// A workgroup's histogram in shared memory. Every invocation must reach each call.
//
//   DIGIT_BITS    that number a bin
//   STAGED_WORDS  that the kernel keeps in its place afterwards
#include "block/scan.glsl"

const uint BINS = 1u << DIGIT_BITS;
const uint OWN_BINS = CEIL_DIV(BINS, INVOCATIONS);

shared uint histogram[max(BINS, STAGED_WORDS)];
shared uvec4 found_bin;

#define FOR_EACH_OWN_BIN(b) \
  [[unroll]] for (uint b = 0u; b < OWN_BINS; ++b) if (BINS % INVOCATIONS == 0u || own_bin(b) < BINS)

uint own_bin(uint b) { return invocation() * OWN_BINS + b; }

void clear_histogram() { FOR_EACH_OWN_BIN(b) histogram[own_bin(b)] = 0u; }

// The counts are read once, into registers. Bins past the last have none.
#define SCAN_HISTOGRAM(visit)                                              \
  uint own_counts[OWN_BINS];                                               \
  [[unroll]] for (uint b = 0u; b < OWN_BINS; ++b) own_counts[b] = 0u;      \
  FOR_EACH_OWN_BIN(b) own_counts[b] = histogram[own_bin(b)];               \
  SCAN_COUNTERS([[unroll]] for (uint b = 0u; b < OWN_BINS; ++b), own_counts[b], visit)

// Returns the bin that holds the `rank`th item, counting from 1; how many lie before that bin; and
// how many in it. Clears the histogram.
uvec3 find_bin(uint rank) {
  SCAN_HISTOGRAM(if (rank - before - 1u < counted) found_bin = uvec4(own_bin(b), before, counted, 0u))
  clear_histogram();
  barrier();
  return found_bin.xyz;
}

// Turns each count into the sum of the earlier ones.
void counts_to_starts() {
  SCAN_HISTOGRAM(if (BINS % INVOCATIONS == 0u || own_bin(b) < BINS) histogram[own_bin(b)] = before)
  barrier();
}
