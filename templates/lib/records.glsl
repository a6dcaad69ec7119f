// 32-bit pairs as records: a key and its value side by side, in 8 aligned bytes. Between the steps of a
// sort, those take half as many loads and stores as two arrays, in runs that are twice as long.
#include "lib/layout.glsl"

const bool HAS_RECORDS = KEY_BITS == 32u && VALUE_WORDS == 1u;

uvec2 swap_if_value_first(uvec2 words) { return mix(words, words.yx, bvec2(value_first())); }

void load_record(Address records, uint index, out Key key, out Value value) {
  uvec2 record = swap_if_value_first(load_word_pair(records, index));
  key = Key(record.x);
  value = Value(record.y);
}

void store_record(Address records, uint index, Key key, Value value) {
  store(records, index, swap_if_value_first(uvec2(low_word(key), low_word(value))));
}

// Records that borrow the memory of an array of keys and one of values. Each holds a part of a little
// under half of them, and a few are left for a third array. With in_records() all lie in the first.
struct Records {
  bool used;
  Address first;
  Address second;
  Address rest;
  uint part;
};

// A part is a multiple of `granule`, and the rest at most two of those.
Records records_in(bool used, Address first, Address second, Address rest, uint count, const uint granule) {
  // WGSL moves a record as two words, each of which half fills the cache lines that it touches.
  bool borrows = HAS_RECORDS && NARROW_KEYS == 0 && WORDS_ONLY == 0 && used;
  return Records(mix(borrows, true, in_records()), advance_bytes(first, misalignment(first, 8u)),
                 advance_bytes(second, misalignment(second, 8u)), rest, (count - 1u) / (2u * granule) * granule);
}

// Those that an array of keys has anyway, if any.
Records own_records(Address keys) { return Records(in_records(), keys, keys, keys, 0u); }

// The records from that one to the end of its part.
Address record_at(const Records records, uint index) {
  bool past_first = mix(index >= records.part, false, in_records());
  bool past_second = mix(index >= 2u * records.part, false, in_records());
  Address part = mix(mix(records.first, records.second, bvec2(past_first)), records.rest, bvec2(past_second));
  return advance_bytes(part, 8u * (index - mix(mix(0u, records.part, past_first), 2u * records.part, past_second)));
}
