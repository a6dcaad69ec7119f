// The order of a tile's elements as words, and the lowest and the highest of each word. From the least
// significant up they are the value's, which count for ties by value, and those of the mapped key's
// compared bits.
#include "block/tile.glsl"

const uint ORDER_WORDS = VALUE_WORDS + KEY_WORDS;

shared uint word_bounds[2u * ORDER_WORDS];  // The complement of the lowest, and the highest.

uint first_order_word(uint request) { return ties_by_value(request) ? 0u : VALUE_WORDS; }

uint order_word(Key field, Value value, uint w) {
  uint of_key = mix(low_word(field), top_word(field), w > VALUE_WORDS);
  return mix(of_key, mix(low_word(value), top_word(value), w > 0u), VALUE_WORDS != 0u && w < VALUE_WORDS);
}

// Places past the end must repeat an element, as load_tile() leaves them.
// Every invocation must reach this, after a barrier since the bounds were last read. It ends with one.
// The reduction is by atomics: lib/subgroup.glsl says why.
void find_bounds(Tile tile, uint elements, uint request) {
  for (uint i = invocation(); i < 2u * ORDER_WORDS; i += INVOCATIONS) word_bounds[i] = 0u;
  barrier();
  KeyOrder order = key_order(request);
  [[unroll]] for (uint w = 0u; w < ORDER_WORDS; ++w) {
    if (w >= first_order_word(request) && takes_part(elements)) {
      uint lowest = ~0u, highest = 0u;
      FOR_EACH_ROW(r) {
        uint word = order_word(compared_bits(order, tile.key[r]), tile.value[r], w);
        lowest = min(lowest, word);
        highest = max(highest, word);
      }
      atomicMax(word_bounds[2u * w], ~lowest);
      atomicMax(word_bounds[2u * w + 1u], highest);
    }
  }
  barrier();
}

uint lowest_word(uint w) { return ~word_bounds[2u * w]; }
uint highest_word(uint w) { return word_bounds[2u * w + 1u]; }

// No key's compared bits lie outside these.
Key lowest_field() { return Key(uvec2(lowest_word(VALUE_WORDS), lowest_word(ORDER_WORDS - 1u))); }
Key highest_field() { return Key(uvec2(highest_word(VALUE_WORDS), highest_word(ORDER_WORDS - 1u))); }
