// What list_classes leaves for the kernels after it.
//
// A short segment's class is the log2 of its size, rounded up. Long segments are cut into pieces,
// which make up the last class. The list holds the short segments' indices, class after class.
#include "lib/memory.glsl"

const uint PIECE_CLASS = CLASSES - 1u;

// The summary's words: where each short class begins in the list, and where the last one ends; the
// number of pieces; and from SUMMARY_GRIDS on, the grids of indirect dispatches.
const uint SUMMARY_PIECES = CLASSES;

// A class that holds every segment is not listed, since its i-th segment is segment i.
bool is_listed(uint class_size, uint segments) { return class_size != segments; }
