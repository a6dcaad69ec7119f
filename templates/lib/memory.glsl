// Global memory, reached by device address. An Address is two words, so that it needs no 64-bit
// integers. Drivers may compute an index's offset in 32 bits, so each array has its own Address.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

#define Address uvec2

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer WordPairs { uvec2 at[]; };

uint load_word(Address array, uint index) { return Words(array).at[index]; }
uvec2 load_word_pair(Address array, uint index) { return WordPairs(array).at[index]; }

void store(Address array, uint index, uint word) { Words(array).at[index] = word; }
void store(Address array, uint index, uvec2 words) { WordPairs(array).at[index] = words; }

// The array from that word on. Constant indices from there cost no instructions.
Address advance(Address array, uint words) {
  uint carry;
  uint low = uaddCarry(array.x, words * 4u, carry);
  return Address(low, array.y + carry);
}
