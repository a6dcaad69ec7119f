// In: a parent for each workgroup, in any order. Out: its splitters, rising. Any splitters would
// give the same result; those of a sample give buckets of about one size.
//
// At the top level it also clears the counters.
#include "partition/sample.glsl"

void main() {
  begin_level(parents != 0u);
  if (parents == 0u) {
    for (uint done = 0u; done < max_buckets; done += INVOCATIONS) {
      uint index = done + invocation();
      if (index < max_buckets) {
        store(counters, index, 0u);
        store(counters, max_buckets + index * CURSOR_SPACING, 0u);
      }
    }
  }
  Parent parent = load_parent(workgroup_index());
  uint buckets = buckets_of(parent);
  if (buckets < 2u) return;

  uint each = sort_sample(parent, buckets);
  for (uint done = 0u; done < buckets; done += INVOCATIONS) {
    uint bucket = done + invocation();
    if (bucket + 1u < buckets) store_splitter(first_unit(parent, bucket_keys) + bucket, splitter_after(bucket, each));
  }
}
