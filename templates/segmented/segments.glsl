// Where segment i lies. The other files of this folder reach segments only through what is declared
// here, and include it as SEGMENTS, so that jobs/segments.glsl can take its place.
//
//   KERNEL_MEMBERS  the rest of the push block, which the kernel defines
#include "lib/sink.glsl"
#include "lib/source.glsl"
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
  return read_count(asks(segment_flags, SEGMENT_COUNT_ON_DEVICE), segment_count_address, 0u, segment_count);
}

// `index` is below live_segments(). The result lies within the array, whatever the offsets say.
Segment segment_at(uint index) {
  uint begin = index * row_stride, end = begin + row_length;
  bool has_offsets = !asks(segment_flags, SEGMENTS_ARE_ROWS);
  // A run has four words, and its count stands in the place of an end.
  bool is_run = asks(segment_flags, SEGMENTS_ARE_RUNS);
  index = index_if(has_offsets, index) * (is_run ? 4u : 1u);
  if (has_offsets) {
    begin = read_word(begins, index);
    end = read_word(ends, index);
  }
  end = mix(end, begin + min(end, ~begin), is_run);
  end = min(end, live_count(request, count, count_address));
  return Segment(begin, end - min(begin, end));
}

Segment shuffle(Segment segment, uint from_lane) {
  return Segment(shuffle(segment.origin, from_lane), shuffle(segment.size, from_lane));
}

// Index 0 of these is the segment's first element.
Source source_of(const Segment segment) {
  bool makes_positions = VALUE_WORDS == 1u && asks(segment_flags, MAKES_POSITIONS);
  Source from = advance(Source(keys_in, values_in, makes_positions, 0u), segment.origin);
  if (asks(segment_flags, LOCAL_POSITIONS)) from.first_position = 0u;
  return from;
}

Sink sink_of(const Segment segment) {
  return advance(Sink(keys_out, values_out, VALUE_WORDS != 1u || asks(segment_flags, STORES_KEYS), true), segment.origin);
}
