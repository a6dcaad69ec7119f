// In: the segments of some classes, in any order. Out: each sorted, where the order has no visible ties.
#define KERNEL_MEMBERS \
  Address summary;     \
  uint only_class;
#include SEGMENTS
#include "segmented/short_sort.glsl"

void main() { sort_group(own_group()); }
