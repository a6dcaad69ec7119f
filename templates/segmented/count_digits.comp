// A radix pass's upsweep. In: long segments, as the last pass left them. Out: in the table, how many
// elements of each piece have each digit.
#include "segmented/pieces.glsl"

void main() {
  // From the end, which the last pass left in the cache, to where the scatter begins.
  uint index = load_word(summary, SUMMARY_PIECES) - 1u - workgroup_index();
  if (index >= table_columns - 1u) return;
  Piece piece = piece_at(index);
  count_digits(pass_over(piece), piece.begin);
  FOR_EACH_OWNED(k) store(table, owned_digit(k) * table_columns + index, digit_words[owned_digit(k)]);
}
