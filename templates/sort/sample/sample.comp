// In: the caller's elements. Out: the splitters, rising. Any splitters would give the same result;
// those of a sample give buckets of about one size.
#include "sort/sample/sample.glsl"

void main() {
  begin_kernel(false);
  if (buckets < 2u) return;
  uint each = sort_sample();
  for (uint done = 0u; done < buckets; done += INVOCATIONS) {
    uint bucket = done + invocation();
    if (bucket + 1u < buckets) store_splitter(bucket, splitter_after(bucket, each));
  }
}
