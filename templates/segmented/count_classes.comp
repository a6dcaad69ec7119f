// In: the segments' offsets. Out: for each workgroup, how many entries its stretch of the segments
// has in each class.
#define KERNEL_MEMBERS     \
  Address stretch_tallies; \
  uint stretches;          \
  uint piece_keys;
#include "segmented/classify.glsl"

void main() {
  FOR_EACH_CLASS(c) tallies[c] = 0u;
  barrier();
  tally_stretch(live_segments());
  barrier();
  FOR_EACH_CLASS(c) store(stretch_tallies, workgroup_index() * CLASSES + c, tallies[c]);
}
