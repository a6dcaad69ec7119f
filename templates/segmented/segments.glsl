// Where segment i lies. The other files of this folder reach segments only through what is declared
// here, and those that include SEGMENTS also take jobs/segments.glsl in its place.
//
//   KERNEL_MEMBERS  the rest of the push block
#include "lib/request.glsl"
#include "lib/subgroup.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address begins;
  Address ends;
  Address segment_count_address;
  uint segment_count;
  uint segment_flags;
  uint row_length;
  uint row_stride;
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
  KERNEL_MEMBERS
};

struct Segment {
  uint origin;  // Means nothing outside this file.
  uint size;
};
const Segment NO_SEGMENT = Segment(0u, 0u);

uint live_segments() {
  if (!asks(segment_flags, SEGMENT_COUNT_ON_DEVICE)) return segment_count;
  return min(segment_count, load_word(segment_count_address, 0u));
}

// `index` is below live_segments(). The result lies within the array, whatever the offsets say.
Segment segment_at(uint index) {
  uint begin = index * row_stride, end = begin + row_length;
  if (!asks(segment_flags, SEGMENTS_ARE_ROWS)) {
    begin = load_word(begins, index);
    end = load_word(ends, index);
  }
  end = min(end, live_count(request, count, count_address));
  return Segment(begin, end - min(begin, end));
}

Segment shuffle(Segment segment, uint from_lane) {
  return Segment(shuffle(segment.origin, from_lane), shuffle(segment.size, from_lane));
}

// In all of these, `offset` is below the segment's size.
Key segment_key(Segment segment, uint offset) { return load_key(keys_in, segment.origin + offset); }

// In an argsort, the position itself.
Value segment_value(Segment segment, uint offset) {
  if (VALUE_WORDS == 1u && asks(segment_flags, MAKES_POSITIONS)) {
    return Value(asks(segment_flags, LOCAL_POSITIONS) ? offset : segment.origin + offset);
  }
  return load_value(values_in, segment.origin + offset);
}

void store_segment_key(Segment segment, uint offset, Key key) {
  if (VALUE_WORDS != 1u || asks(segment_flags, STORES_KEYS)) store(keys_out, segment.origin + offset, key);
}

void store_segment_value(Segment segment, uint offset, Value value) {
  store_value(values_out, segment.origin + offset, value);
}
