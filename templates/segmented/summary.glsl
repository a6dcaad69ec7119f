// What list_classes leaves for the kernels after it.
//
// A short segment's class is the log2 of its size, rounded up. A long one is in WHOLE_CLASS if one
// workgroup can take it. Longer ones are cut into pieces, which make up the last class. The list
// holds the indices of all other segments, class after class.
#include "lib/kernel.glsl"
#include "lib/memory.glsl"

const uint WHOLE_CLASS = CLASSES - 2u, PIECE_CLASS = CLASSES - 1u;

// Where pieces are counted, a tail of up to a quarter of one joins the piece before it.
uint pieces_of(uint size, uint piece_keys) { return CEIL_DIV(COUNTS_PIECES != 0 ? size - piece_keys / 4u : size, piece_keys); }

// The summary's words: where each class begins in the list, and where the last one ends; the
// number of pieces; and from SUMMARY_GRIDS on, the grids of indirect dispatches.
const uint SUMMARY_PIECES = CLASSES;

// A class that holds every segment is not listed, since its i-th segment is segment i.
bool is_listed(uint class_size, uint segments) { return class_size != segments; }

// The index of a class's i-th segment. The class begins at `first` in the list.
uint class_member(Address summary, uint first, uint class_size, uint segments, uint i) {
  if (!is_listed(class_size, segments)) return i;
  return load_word(summary, SUMMARY_LIST + first + i);
}
