// The caller's arrays of plain words, which need no more than a word's alignment.
#include "lib/source.glsl"

// Of an array that begins at a multiple of their size.
void read_unit(Address array, uint index, out uint unit) { unit = load_word(array, index); }
void read_unit(Address array, uint index, out uvec2 unit) { unit = load_word_pair(array, index); }
void read_unit(Address array, uint index, out uvec4 unit) { unit = load_word_quad(array, index); }

// Whether read_unit() and store() can take four words at a time, as far as word `until` of `count`.
bool has_whole_quads(Address array, uint until, uint count) { return misalignment(array, 16u) == 0u && until <= count; }

// Otherwise these can. What lies past the array's `count` words reads as 0, and is not written.
uvec4 read_four_words(Address array, uint quad, uint count) {
  uvec4 four = uvec4(0u);
  [[unroll]] for (uint j = 0u; j < 4u; ++j) {
    if (4u * quad + j < count) four[j] = load_word(array, 4u * quad + j);
  }
  return four;
}

void write_four_words(Address array, uint quad, uint count, uvec4 four) {
  [[unroll]] for (uint j = 0u; j < 4u; ++j) {
    if (4u * quad + j < count) store(array, 4u * quad + j, four[j]);
  }
}
