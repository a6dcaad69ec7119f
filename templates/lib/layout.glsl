// Where the keys and the values of elements lie: in two arrays, or in one of records.
//
//   NARROW_KEYS  1 if an array of keys has 16 bits for each
#include "lib/key.glsl"
#include "lib/memory.glsl"
#include "lib/options.glsl"

Address advance_keys(Address keys, uint elements) {
  return advance_bytes(keys, elements * (NARROW_KEYS != 0 ? 2u : KEY_WORDS * 4u) << uint(in_records()));
}

// Element i has its key at spaced(i) of key_array(), and its value there in value_array().
uint spaced(uint index) { return index << uint(in_records()); }
Address key_array(Address keys) { return word_of_pair(keys, value_first()); }
Address value_array(Address keys, Address values) {
  return mix(values, word_of_pair(keys, !value_first()), bvec2(in_records()));
}

// The word that holds a 16-bit key, counted from word_at(keys), and whether the key is its high half.
uint word_of_narrow(Address keys, uint index) { return index / 2u + (index & misalignment(keys, 4u) / 2u); }
bool is_high_half(Address keys, uint index) { return ((index ^ misalignment(keys, 4u) / 2u) & 1u) != 0u; }
