// The summary: what the histogram kernel tells the passes. The generator defines where its words lie.
//
//   SUMMARY_VARYING    a bit for each pass whose digit is not the same in all elements
//   SUMMARY_SKIPPED    how many of the lowest digits the prefix sort skips
//   SUMMARY_UNCOUNTED  how many of those the histogram leaves out
//   SUMMARY_LONG_RUNS  how many of its runs are listed for the sure path
//   SUMMARY_FOLDABLE   the foldable digit's highest value, and the last digit less its lowest
//   SUMMARY_REFERENCE  the compared bits of the first key, in two words
//   SUMMARY_DISTANCES  how far others lie below that, and above it
//   SUMMARY_COPIED     1 if the spare arrays hold the input, with mapped keys
//   SUMMARY_TICKETS    for each pass, the next tile to hand out
//   SUMMARY_STARTS     for each pass and digit, how many elements have a smaller digit
#include "block/digit.glsl"
#include "lib/source.glsl"

// What the push block of each of these kernels begins with. A live count of up to `others_up_to` is
// another algorithm's, which may be using the same scratch. So with no count of its own, a kernel
// touches nothing.
#define RADIX_MEMBERS REQUEST_MEMBERS uint others_up_to;
#define own_count() count_above(live_count(request, count, count_address), others_up_to)
uint count_above(uint live, uint bound) { return mix(0u, live, live > bound); }

const bool MAY_SKIP = KEY_BITS == 64u || VALUE_WORDS != 0u;

uint start_index(uint pass, uint digit) { return SUMMARY_STARTS + pass * RADIX + digit; }
uint counted_below(Address summary, uint pass, uint digit) { return load_word(summary, start_index(pass, digit)); }
uint skipped_digits(Address summary) { return MAY_SKIP ? load_word(summary, SUMMARY_SKIPPED) : 0u; }

// All that says which passes run.
struct Survey {
  uint varying_passes;
  uint skipped;
  uint foldable_high;
  uint foldable_low;
  Key reference;
  uint below;
  uint above;
  bool copied;
};

Survey load_survey(Address summary) {
  uvec2 foldable = load_word_pair(summary, SUMMARY_FOLDABLE / 2u);
  uvec2 distances = load_word_pair(summary, SUMMARY_DISTANCES / 2u);
  return Survey(load_word(summary, SUMMARY_VARYING), skipped_digits(summary), foldable.x, RADIX - 1u - foldable.y,
                Key(load_word_pair(summary, SUMMARY_REFERENCE / 2u)), distances.x, distances.y,
                load_word(summary, SUMMARY_COPIED) != 0u);
}
