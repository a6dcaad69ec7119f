// A tile's elements in registers, with their keys mapped.
#include "block/tile_rank.glsl"
#include "sort/radix/digits.glsl"

Key row_key[ROWS];
Value row_value[ROWS];

// Only the first `elements` places of the tile hold any.
void take_digits(Digit digit, uint elements) {
  if (VALUE_WORDS != 0u && digit.of_value) {
    FOR_EACH_ROW(r) row_digit[r] = extract(digit, row_value[r]);
  } else {
    FOR_EACH_ROW(r) row_digit[r] = extract(digit, row_key[r]);
  }
  pad_digits(elements);
}
