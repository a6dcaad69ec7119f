// In: long segments, as the last pass left them. Out: in the table, how many elements of each piece
// have each digit.
//
//   ROWS  elements that an invocation loads at a time
#include "segmented/pieces.glsl"

shared uint counts[256];

void main() {
  // From the end, which the last pass left in the cache, to where the scatter begins.
  uint index = load_word(summary, SUMMARY_PIECES) - 1u - workgroup_index();
  if (index >= table_columns - 1u) return;
  Piece piece = piece_at(index);
  Digit digit = digit_of_pass(request, pass);
  KeyOrder order = key_order(request);
  uint own = gl_LocalInvocationIndex;

  for (uint i = own; i < 256u; i += INVOCATIONS) counts[i] = 0u;
  barrier();
  for (uint first = piece.begin + own; first < piece.end; first += ROWS * INVOCATIONS) {
    uint held[ROWS];
#define OFFSET(r) min(first + r * INVOCATIONS, piece.end - 1u)
    if (VALUE_WORDS != 0u && digit.of_value) {
      [[unroll]] for (uint r = 0u; r < ROWS; ++r) held[r] = extract(digit, segment_value(piece.segment, OFFSET(r)));
    } else {
      [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
        held[r] = extract(digit, map_key(order, segment_key(piece.segment, OFFSET(r))));
      }
    }
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
      if (first + r * INVOCATIONS < piece.end) atomicAdd(counts[held[r]], 1u);
    }
  }
  barrier();
  for (uint i = own; i < 256u; i += INVOCATIONS) store(table, i * table_columns + index, counts[i]);
}
