// The first step of a pass by count, scan and scatter; CUB calls it the upsweep. In: the elements as the
// last pass left them. Out: in the table, how many elements of each live chunk have each digit.
#include "sort/radix/chunks.glsl"

void main() {
  Pass pass;
  uint begin;
  if (!begin_chunk(pass, begin)) return;
  count_digits(pass, begin);
  FOR_EACH_OWNED(k) store(table, table_index(owned_digit(k), workgroup_index()), digit_words[owned_digit(k)]);
}
