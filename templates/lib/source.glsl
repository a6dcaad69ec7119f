// The only file that reads the caller's arrays: counts, offsets, elements, and rows of keys.
//
//   IMAGES  if defined, rows are those of an image, whose keys are read as f32
#include "lib/layout.glsl"
#include "lib/request.glsl"

// Of an array of offsets or lengths.
uint read_word(Address array, uint index) { return load_word(array, index); }

// For an array that may be absent. Its stand-in may be shorter, and some drivers load ahead of a branch.
uint index_if(bool present, uint index) { return mix(0u, index, present); }

// `most`, or else word `index` of an array clamped to it.
uint read_count(bool on_device, Address array, uint index, uint most) {
  index = index_if(on_device, index);
  if (on_device) most = min(most, read_word(array, index));
  return most;
}

uint live_count(uint request, uint count, Address count_address) {
  return read_count(asks(request, REQUEST_COUNT_ON_DEVICE), count_address, 0u, count);
}

// Where elements come from. Keys come as they are stored: mapping one would wait for its load.
struct Source {
  Address keys;
  Address values;
  bool makes_values;  // It has none, and an element's value is its position.
  uint first_position;
};

Source stored_source(Address keys, Address values) { return Source(keys, values, false, 0u); }
Source caller_source(uint request, Address keys, Address values) {
  return Source(keys, values, is_argsort(request), 0u);
}

// From that element on.
Source advance(const Source from, uint elements) {
  return Source(advance_keys(from.keys, elements), advance(from.values, elements * VALUE_WORDS),
                from.makes_values, from.first_position + elements);
}

// In two steps, of which only the second waits for the load.
#if KEY_BITS == 64
Key fetch_key(const Source from, uint index) { return load_word_pair(from.keys, index); }
#elif NARROW_KEYS
// It is atomic because the other half of the word may be stored meanwhile.
Key fetch_key(const Source from, uint index) { return atomic_load(word_at(from.keys), word_of_narrow(from.keys, index)); }
#else
Key fetch_key(const Source from, uint index) { return load_word(key_array(from.keys), spaced(index)); }
#endif

#if NARROW_KEYS
Key unpack_key(const Source from, uint index, Key word) {
  return word << mix(16u, 0u, is_high_half(from.keys, index)) & 0xFFFF0000u;
}
Key load_key(const Source from, uint index) { return unpack_key(from, index, fetch_key(from, index)); }
#else
Key unpack_key(const Source from, uint index, Key fetched) { return fetched; }
#define load_key fetch_key
#endif

// Of a source that has values.
#if VALUE_WORDS == 2
Value load_value(const Source from, uint index) { return load_word_pair(from.values, index); }
#elif VALUE_WORDS == 1
Value load_value(const Source from, uint index) { return load_word(value_array(from.keys, from.values), spaced(index)); }
#else
Value load_value(const Source from, uint index) { return 0u; }
#endif

Value position_of(const Source from, uint index) { return Value(from.first_position + index); }

Value load_or_make_value(const Source from, uint index) {
  if (from.makes_values) return position_of(from, index);
  return load_value(from, index);
}

// Rows of keys, which are read a quad at a time.
struct Rows {
  Address keys;
  Address begins;
  Address lengths;
  bool begins_on_device;
  bool lengths_on_device;
  uint most_length;
  uint stride;
};
#define ROWS_MEMBERS      \
  Address keys_in;        \
  Address row_begins;     \
  Address row_lengths;    \
  uint begins_on_device;  \
  uint lengths_on_device; \
  uint row_length;        \
  uint row_stride;
#define PUSHED_ROWS \
  Rows(keys_in, row_begins, row_lengths, begins_on_device != 0u, lengths_on_device != 0u, row_length, row_stride)

// The keys of a row from its begin to its length. Quads count from the first of them.
struct LiveRow {
  Rows rows;
  uint row_index;
  uint begin;  // 0 if it is empty.
  uint count;
};

LiveRow live_row(const Rows rows, uint row_index) {
  uint end = read_count(rows.lengths_on_device, rows.lengths, row_index, rows.most_length);
  uint begin = read_count(rows.begins_on_device, rows.begins, row_index, mix(0u, end, rows.begins_on_device));
  return LiveRow(rows, row_index, index_if(begin < end, begin), end - begin);
}

Address live_keys(const LiveRow live) {
  return advance_bytes(live.rows.keys, (live.row_index * live.rows.stride + live.begin) * (STORED_BITS / 8u));
}

// Of keys that begin at a multiple of 16 bytes.
#if KEY_BITS == 64
Quad quad_from(uvec4 low, uvec4 high) { return Quad(Key[4](low.xy, low.zw, high.xy, high.zw)); }
#define load_aligned_quad(keys, quad) \
  quad_from(load_word_quad(keys, 2u * (quad)), load_word_quad(keys, 2u * (quad) + 1u))
#else
Quad quad_from(uvec4 words) { return Quad(Key[4](words.x, words.y, words.z, words.w)); }
#define load_aligned_quad(keys, quad) quad_from(load_word_quad(keys, quad))
#endif

// In a live row:
//
//   aligned_quads()  how many of its first quads load_aligned_quad() can take
//   fetch_quad()     starts the loads of any quad that begins within it. What lies past its end is not read.
//   fetched_key()    takes a key from what either has got
#ifdef IMAGES
layout(set = 0, binding = 0) uniform sampler2D rows_image;

uvec4 fetch_texel(const LiveRow live, uint index) {
  return floatBitsToUint(texelFetch(rows_image, ivec2(index / 4u, live.row_index), 0));
}

uint aligned_quads(const LiveRow live) { return 0u; }
Quad fetch_quad(const LiveRow live, uint quad) {
  uvec4 words = fetch_texel(live, live.begin + 4u * quad);
  uint skipped = live.begin % 4u;
  [[dont_flatten]] if (skipped != 0u) {
    uvec4 next = fetch_texel(live, live.begin + min(4u * quad + 3u, live.count - 1u));
    words = skipped == 1u ? uvec4(words.yzw, next.x) : skipped == 2u ? uvec4(words.zw, next.xy) : uvec4(words.w, next.xyz);
  }
  return quad_from(words);
}
Key fetched_key(const LiveRow live, Quad fetched, uint place) { return fetched.key[place]; }
#elif STORED_BITS == 16
uint aligned_quads(const LiveRow live) { return 0u; }
// The words that hold the quad: two, or three if the keys begin in the middle of one.
Quad fetch_quad(const LiveRow live, uint quad) {
  Address words = word_at(live_keys(live));
  uint skipped = misalignment(live_keys(live), 4u) / 2u, last = (skipped + live.count - 1u) / 2u;
  Quad fetched = Quad(Key[4](load_word(words, 2u * quad), load_word(words, min(2u * quad + 1u, last)), 0u, 0u));
  if (skipped != 0u) fetched.key[2] = load_word(words, min(2u * quad + 2u, last));
  return fetched;
}
Key fetched_key(const LiveRow live, Quad fetched, uint place) {
  uint skipped = misalignment(live_keys(live), 4u) / 2u;
  uint word = mix(fetched.key[place / 2u], fetched.key[(place + 1u) / 2u], skipped != 0u);
  return word << ((place + skipped + 1u) % 2u * 16u) & 0xFFFF0000u;
}
#else
uint aligned_quads(const LiveRow live) { return misalignment(live_keys(live), 16u) == 0u ? live.count / 4u : 0u; }
Quad fetch_quad(const LiveRow live, uint quad) {
  Source from = stored_source(live_keys(live), live_keys(live));
  Quad fetched;
  [[unroll]] for (uint j = 0u; j < 4u; ++j) fetched.key[j] = load_key(from, min(4u * quad + j, live.count - 1u));
  return fetched;
}
Key fetched_key(const LiveRow live, Quad fetched, uint place) { return fetched.key[place]; }
#endif
