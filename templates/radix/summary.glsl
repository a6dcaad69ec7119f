// The summary: what the survey tells the passes. The generator defines where its words lie.
//
//   SUMMARY_VARYING  a bit for each pass whose digit is not the same in all elements
//   SUMMARY_TICKETS  for each pass, the next tile to hand out
//   SUMMARY_STARTS   for each pass and digit, how many elements have a smaller digit
#include "lib/atomics.glsl"

uint start_index(uint pass, uint digit) { return SUMMARY_STARTS + pass * 256u + digit; }
