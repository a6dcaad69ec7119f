// Keys and values as plain bits. A 64-bit one is two words, with the low one in x.
#include "lib/kernel.glsl"

// Shifts by 0 to 64 bits. A word's shift by a count that has wrapped below zero gives 0.
uvec2 shift_left(uvec2 words, uint bits) {
  return uvec2(shift_left(words.x, bits), shift_left(words.y, bits) |
                                              shift_left(words.x, bits - 32u) |
                                              shift_right(words.x, 32u - bits));
}
uvec2 shift_right(uvec2 words, uint bits) {
  return uvec2(shift_right(words.x, bits) | shift_right(words.y, bits - 32u) |
                   shift_left(words.y, 32u - bits),
               shift_right(words.y, bits));
}

uint add(uint a, uint b) { return a + b; }
uvec2 add(uvec2 a, uvec2 b) {
  uint low = a.x + b.x;
  return uvec2(low, a.y + b.y + uint(low < a.x));
}
uint subtract(uint a, uint b) { return a - b; }
uvec2 subtract(uvec2 a, uvec2 b) { return uvec2(a.x - b.x, a.y - b.y - uint(a.x < b.x)); }

uint top_word(uint word) { return word; }
uint top_word(uvec2 words) { return words.y; }
uint low_word(uint word) { return word; }
uint low_word(uvec2 words) { return words.x; }
uvec2 widen(uint word) { return uvec2(word, 0u); }
uvec2 widen(uvec2 words) { return words; }

// The bits that a number needs.
uint bit_width(uint word) { return uint(findMSB(word) + 1); }
uint bit_width(uvec2 words) { return mix(bit_width(words.x), 32u + bit_width(words.y), words.y != 0u); }

// Unsigned order. These are macros because networks use them by the thousand, and inlining is slow.
#if INT64
#define LESS_64(a, b) (pack64(a) < pack64(b))
#else
#define LESS_64(a, b) mix((a).y < (b).y, (a).x < (b).x, (a).y == (b).y)
#endif
bool less(uint a, uint b) { return a < b; }
bool less(uvec2 a, uvec2 b) { return LESS_64(a, b); }

uint pick(bool first, uint a, uint b) { return mix(b, a, first); }
uvec2 pick(bool first, uvec2 a, uvec2 b) { return mix(b, a, bvec2(first)); }

uint clamped(uint word, uint least, uint most) { return clamp(word, least, most); }
uvec2 clamped(uvec2 words, uvec2 least, uvec2 most) {
  return pick(less(words, least), least, pick(less(most, words), most, words));
}

// The bits from `low` on, which is below the width. Mask off any that lie past the top.
uint bits_from(uint word, uint low) { return word >> low; }
#if INT64
uint bits_from(uvec2 words, uint low) { return uint(pack64(words) >> low); }
#else
uint bits_from(uvec2 words, uint low) {
  uint shift = low & 31u;
  return mix(words.y, words.x, low < 32u) >> shift | words.y << 1 << (31u - shift);
}
#endif

const uint KEY_WORDS = KEY_BITS / 32u;

#if KEY_BITS == 64
#define Key uvec2
Key key_from_top_word(uint word) { return Key(0u, word); }
#else
#define Key uint
Key key_from_top_word(uint word) { return word; }
#endif

// Without values, a Value is a word that is never loaded or stored.
#if VALUE_WORDS == 2
#define Value uvec2
#else
#define Value uint
#endif

// Four neighbours of a row of keys.
struct Quad {
  Key key[4];
};
