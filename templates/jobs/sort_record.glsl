// A sort job as its round runs it. It is a copy, so the job can retire while the sort goes on.
#include "lib/memory.glsl"

struct SortRecord {
  Address keys;
  Address values;     // Null for keys alone.
  uint spare_origin;  // Its place in the spare arrays.
  uint size;
};

void store_sort(Address sorts, uint slot, SortRecord sort) {
  store(sorts, 3u * slot, address_words(sort.keys));
  store(sorts, 3u * slot + 1u, address_words(sort.values));
  store(sorts, 3u * slot + 2u, uvec2(sort.spare_origin, sort.size));
}

SortRecord load_sort(Address sorts, uint slot) {
  uvec2 place = load_word_pair(sorts, 3u * slot + 2u);
  return SortRecord(address_from(load_word_pair(sorts, 3u * slot)), address_from(load_word_pair(sorts, 3u * slot + 1u)),
                    place.x, place.y);
}
