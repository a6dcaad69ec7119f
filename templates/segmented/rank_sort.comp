// An enumeration sort. In: segments of at most `longest` elements, of which a workgroup takes `segments_each`.
// Out: each sorted stably. An element's rank is the count of its segment's keys that come before it.
//
//   ROWS   elements for each invocation
//   SLOTS  room for the keys of a workgroup's segments, with each rounded up to whole quads
#define KERNEL_MEMBERS \
  uint longest;        \
  uint reciprocal; /* 2^20 / longest, rounded up. */ \
  uint segments_each;
#include SEGMENTS

const uint PLACES = INVOCATIONS * ROWS;

shared Key rivals[SLOTS];  // As they are compared. Slots past a segment's end hold the largest.
shared Key sorted_keys[PLACES];
shared Value sorted_values[PLACES];

// The segments lie end to end over the workgroup's places.
uint place_of(uint r) { return r * INVOCATIONS + gl_LocalInvocationIndex; }

struct Held {
  Segment segment;
  uint offset;
  uint first_slot;
  Key key;
  Value value;
};

bool is_live(const Held held) { return held.offset < held.segment.size; }

Held load_held(uint place, uint quads, uint segments) {
  uint own = place * reciprocal >> 20, index = workgroup_index() * segments_each + own;
  bool has_slots = own < segments_each, exists = all(bvec2(has_slots, index < segments));
  Held held = Held(NO_SEGMENT, place - own * longest, index_if(has_slots, own * quads) * 4u, Key(0u), Value(0u));
  if (exists) held.segment = segment_at(index_if(exists, index));
  if (is_live(held)) {
    held.key = load_key(source_of(held.segment), held.offset);
    held.value = load_or_make_value(source_of(held.segment), held.offset);
  }
  return held;
}

void store_rival(const Held held, Key compared) {
  rivals[held.first_slot + held.offset] = compared;
  [[unroll]] for (uint spare = 1u; spare < 4u; ++spare) {
    if (held.offset + 1u == longest && held.offset % 4u + spare < 4u) rivals[held.first_slot + held.offset + spare] = ~Key(0u);
  }
}

// Earlier quads win ties, so they are compared with the next larger key. This counts the ties that that misses:
// those within the element's own quad, and all of them if there is no larger key.
uint missed_ties(const Held held, Key compared) {
  uint quad_begin = held.offset & ~3u, ties = mix(0u, quad_begin, compared == ~Key(0u));
  [[unroll]] for (uint j = 0u; j < 3u; ++j) {
    ties += uint(all(bvec2(rivals[held.first_slot + quad_begin + j] == compared, j < held.offset % 4u)));
  }
  return ties;
}

void main() {
  KeyOrder order = key_order(request);
  uint quads = CEIL_DIV(longest, 4u), places = segments_each * longest, segments = live_segments();
  Held held[ROWS];
  Key compared[ROWS], larger[ROWS];
  FOR_EACH_ROW(r) held[r] = load_held(place_of(r), quads, segments);
  FOR_EACH_ROW(r) {
    compared[r] = pick(is_live(held[r]), compared_bits(order, map_key(order, held[r].key)), ~Key(0u));
    larger[r] = add(compared[r], Key(widen(1u)));
    if (place_of(r) < places) store_rival(held[r], compared[r]);
  }
  barrier();

  uint ranks[ROWS];
  FOR_EACH_ROW(r) ranks[r] = missed_ties(held[r], compared[r]);
  uint own_quads = mix(0u, quads, place_of(0u) < places);
  for (uint quad = 0u; quad < own_quads; ++quad) {
    FOR_EACH_ROW(r) {
      Key bound = pick(quad < held[r].offset / 4u, larger[r], compared[r]);
      [[unroll]] for (uint j = 0u; j < 4u; ++j) {
        Key rival = rivals[held[r].first_slot + 4u * quad + j];
        ranks[r] += uint(less(rival, bound));
      }
    }
  }
  FOR_EACH_ROW(r) if (is_live(held[r])) {
    uint place = place_of(r) - held[r].offset + ranks[r];
    sorted_keys[place] = held[r].key;
    if (VALUE_WORDS != 0u) sorted_values[place] = held[r].value;
  }
  barrier();

  // An invocation stores only to the places that it loads from, so in place is safe.
  FOR_EACH_ROW(r) if (is_live(held[r])) {
    store_key(sink_of(held[r].segment), held[r].offset, sorted_keys[place_of(r)]);
    if (VALUE_WORDS != 0u) store_value(sink_of(held[r].segment), held[r].offset, sorted_values[place_of(r)]);
  }
}
