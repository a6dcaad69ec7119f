// Each invocation enqueues the sort of one row.
#include "lib/memory.glsl"
#include "hotsort/jobs.glsl"

layout(local_size_x = 128) in;

layout(push_constant) uniform Push {
  Address queue;
  Address keys;
  Address values;
  uint rows;
  uint row_length;
  uint key_words;
  uint value_words;
};

void main() {
  if (gl_GlobalInvocationID.x >= rows) return;
  uint first = gl_GlobalInvocationID.x * row_length;
  hotsort_enqueue(queue, hotsort_sort_job(advance(keys, first * key_words), advance(values, first * value_words), row_length));
}
