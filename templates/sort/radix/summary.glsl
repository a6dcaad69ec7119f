// The summary: what the histogram kernel tells the passes. The generator defines where its words lie.
//
//   SUMMARY_VARYING    a bit for each pass whose digit is not the same in all elements
//   SUMMARY_SKIPPED    how many of the lowest digits the prefix sort skips
//   SUMMARY_UNCOUNTED  how many of those the histogram leaves out
//   SUMMARY_LONG_RUNS  how many of its runs are listed for the sure path
//   SUMMARY_FOLDABLE   the foldable digit's highest value, and the last digit less its lowest
//   SUMMARY_TICKETS    for each pass, the next tile to hand out
//   SUMMARY_STARTS     for each pass and digit, how many elements have a smaller digit
#include "block/digit.glsl"
#include "lib/memory.glsl"

const bool MAY_SKIP = KEY_BITS == 64u || VALUE_WORDS != 0u;

uint start_index(uint pass, uint digit) { return SUMMARY_STARTS + pass * RADIX + digit; }
uint counted_below(Address summary, uint pass, uint digit) { return load_word(summary, start_index(pass, digit)); }
uint varying_passes(Address summary) { return load_word(summary, SUMMARY_VARYING); }
uint skipped_digits(Address summary) { return MAY_SKIP ? load_word(summary, SUMMARY_SKIPPED) : 0u; }
