// The summary: what the survey tells the passes. The generator defines where its words lie.
//
//   SUMMARY_VARYING    a bit for each pass whose digit is not the same in all elements
//   SUMMARY_SKIPPED    how many of the lowest digits a sort by prefix skips
//   SUMMARY_UNCOUNTED  how many of those the survey leaves out
//   SUMMARY_LONG_RUNS  how many of its runs are listed for the sure path
//   SUMMARY_RIDER      the rider's highest value, and 255 less its lowest
//   SUMMARY_TICKETS    for each pass, the next tile to hand out
//   SUMMARY_STARTS     for each pass and digit, how many elements have a smaller digit
//
//   RUNS_PASS  the number under which the sorting of runs counts as a pass
#include "lib/atomics.glsl"

const bool MAY_SKIP = KEY_BITS == 64u || VALUE_WORDS != 0u;

uint start_index(uint pass, uint digit) { return SUMMARY_STARTS + pass * 256u + digit; }
