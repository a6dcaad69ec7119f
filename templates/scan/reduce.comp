// In: the operation's input. Out: a table with each chunk's sum.
#include "scan/chunks.glsl"

void main() {
  uint end = live_elements(), sum = workgroup_sum(add_up(own_chunk(end), end));
  if (invocation() == 0u) store(table, workgroup_index(), sum);
}
