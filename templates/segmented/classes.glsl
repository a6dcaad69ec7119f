// A segment's class, as segmented/summary.glsl describes it.
//
//   LEAST_CLASS, MOST_CLASS  that a network takes
//   TILES_PASSED(size)       how many of the shapes of tile are too small for it
//   LONGEST_SHORT            the longest segment that is not cut into pieces
//   WAYS_LOG2                of the runs that a merge joins
#include "segmented/summary.glsl"

uint class_of(uint size, uint piece_keys) {
  uint size_log2 = max(bit_width(size - 1u), LEAST_CLASS);
  if (size_log2 <= MOST_CLASS) return size_log2;
  if (size <= LONGEST_SHORT) return TILE_CLASS + TILES_PASSED(size);
  return LONG_CLASS + uint(findMSB((size - 1u) / piece_keys | 1u)) / WAYS_LOG2;
}

#define FOR_EACH_CLASS(c) for (uint c = gl_LocalInvocationIndex; c < CLASSES; c += INVOCATIONS)
