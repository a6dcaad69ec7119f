// In: the segments of some classes, in any order. Out: each sorted, for any request.
#define KERNEL_MEMBERS \
  Address summary;     \
  uint only_class;
#include SEGMENTS
#include "segmented/short_sort_stable.glsl"

void main() { sort_group(own_group()); }
