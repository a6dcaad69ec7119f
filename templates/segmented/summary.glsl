// What list_classes leaves for the kernels after it.
//
// A segment's class says how it is sorted. Below TILE_CLASS it is the log2 of its size, rounded up, and a
// network sorts it. Then comes a class for each shape of tile, and from LONG_CLASS on one for each number of
// merges. The list holds the indices of segments, class after class; but long ones are cut into pieces, which
// have a table of their own.
//
// The summary has two words for each class: where its entries begin in the list or the table, and how many they
// are. From SUMMARY_GRIDS on come the grids of indirect dispatches, and from SUMMARY_LIST on the list.
#include "lib/source.glsl"

struct Entries {
  uint first;
  uint count;
};

Entries entries_of_class(Address summary, uint listed_class) {
  return Entries(load_word(summary, 2u * listed_class), load_word(summary, 2u * listed_class + 1u));
}

// A class that holds every segment is not listed, since its i-th segment is segment i.
bool is_listed(uint class_size, uint segments) { return class_size != segments; }

// The index of a class's i-th segment.
uint class_member(Address summary, const Entries entries, uint segments, uint i) {
  if (!is_listed(entries.count, segments)) return i;
  return load_word(summary, SUMMARY_LIST + entries.first + i);
}
