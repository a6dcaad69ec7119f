// A round's sort jobs as segments, in place of segmented/segments.glsl. Segment i is the sort in
// slot i. The steps of a long sort go between its own arrays and the spare ones.
//
//   USES_SPARE      1 in the kernels that take such steps
//   KERNEL_MEMBERS  the rest of the push block
#include "jobs/sort_record.glsl"
#include "lib/sink.glsl"
#include "lib/source.glsl"
#include "lib/subgroup.glsl"

layout(push_constant) uniform Push {
  Address sorts;
  Address spare_keys;
  Address spare_values;
  uint job_count;
  uint request;
  uint from_spare;
  uint to_spare;
  KERNEL_MEMBERS
};

#define Segment SortRecord
#define NO_SEGMENT Segment(sorts, sorts, 0u, 0u)

uint live_segments() { return job_count; }
Segment segment_at(uint index) { return load_sort(sorts, index); }

Address shuffle_address(Address array, uint from_lane) {
  uvec2 words = address_words(array);
  return address_from(uvec2(shuffle(words.x, from_lane), shuffle(words.y, from_lane)));
}

Segment shuffle(Segment segment, uint from_lane) {
  Address keys = shuffle_address(segment.keys, from_lane);
  return Segment(keys, VALUE_WORDS != 0u ? shuffle_address(segment.values, from_lane) : keys, 0u,
                 shuffle(segment.size, from_lane));
}

// Without values it gets its positions, which are never stored; and an address that can be loaded from.
Source source_of(const Segment segment) {
  bool keys_alone = VALUE_WORDS != 0u && is_null(segment.values);
  if (USES_SPARE != 0 && from_spare != 0u) {
    return advance(Source(spare_keys, spare_values, keys_alone, 0u), segment.spare_origin);
  }
  return Source(segment.keys, keys_alone ? segment.keys : segment.values, keys_alone, 0u);
}

Sink sink_of(const Segment segment) {
  bool has_values = VALUE_WORDS == 0u || !is_null(segment.values);
  if (USES_SPARE != 0 && to_spare != 0u) {
    return advance(Sink(spare_keys, spare_values, true, has_values), segment.spare_origin);
  }
  return Sink(segment.keys, segment.values, true, has_values);
}
