// A round's sort jobs as segments, in place of segmented/segments.glsl. Segment i is the sort in
// slot i. The passes of a long sort go to the spare arrays and back.
//
//   USES_SPARE      1 in the kernels of those passes
//   KERNEL_MEMBERS  the rest of the push block
#include "lib/request.glsl"
#include "lib/subgroup.glsl"
#include "jobs/sort_record.glsl"

layout(push_constant) uniform Push {
  Address sorts;
  Address spare_keys;
  Address spare_values;
  uint job_count;
  uint request;
  uint from_spare;
  KERNEL_MEMBERS
};

#define Segment SortRecord
const Segment NO_SEGMENT = Segment(Address(0u), Address(0u), 0u, 0u);

uint live_segments() { return job_count; }
Segment segment_at(uint index) { return load_sort(sorts, index); }

Address shuffle(Address array, uint from_lane) { return Address(shuffle(array.x, from_lane), shuffle(array.y, from_lane)); }
Segment shuffle(Segment segment, uint from_lane) {
  Address values = Address(0u);
  if (VALUE_WORDS != 0u) values = shuffle(segment.values, from_lane);
  return Segment(shuffle(segment.keys, from_lane), values, 0u, shuffle(segment.size, from_lane));
}

bool loads_spare() { return USES_SPARE != 0 && from_spare != 0u; }
bool stores_spare() { return USES_SPARE != 0 && from_spare == 0u; }
Address keys_of(Segment segment, bool spare) { return spare ? spare_keys : segment.keys; }
Address values_of(Segment segment, bool spare) { return spare ? spare_values : segment.values; }
uint origin_of(Segment segment, bool spare) { return spare ? segment.spare_origin : 0u; }

Key segment_key(Segment segment, uint offset) {
  return load_key(keys_of(segment, loads_spare()), origin_of(segment, loads_spare()) + offset);
}

Value segment_value(Segment segment, uint offset) {
  if (segment.values == Address(0u)) return Value(0u);
  return load_value(values_of(segment, loads_spare()), origin_of(segment, loads_spare()) + offset);
}

void store_segment_key(Segment segment, uint offset, Key key) {
  store(keys_of(segment, stores_spare()), origin_of(segment, stores_spare()) + offset, key);
}

void store_segment_value(Segment segment, uint offset, Value value) {
  if (segment.values == Address(0u)) return;
  store_value(values_of(segment, stores_spare()), origin_of(segment, stores_spare()) + offset, value);
}
