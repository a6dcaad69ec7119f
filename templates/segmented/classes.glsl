// A segment's class, as segmented/summary.glsl describes it.
//
//   LEAST_CLASS, MOST_CLASS  of short segments
//   WHOLE_KEYS               a segment of up to this many is taken whole, as is one of a single piece
#include "segmented/summary.glsl"

uint class_of(uint size, uint piece_keys) {
  uint size_log2 = max(uint(findMSB(size - 1u) + 1), LEAST_CLASS);
  if (size_log2 <= MOST_CLASS) return size_log2;
  return size <= max(piece_keys, WHOLE_KEYS) ? WHOLE_CLASS : PIECE_CLASS;
}

#define FOR_EACH_CLASS(c) for (uint c = gl_LocalInvocationIndex; c < CLASSES; c += INVOCATIONS)
