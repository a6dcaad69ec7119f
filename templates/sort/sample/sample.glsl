// Splitters from a sample: one element, at a random place, from each of many equal stretches.
#include "lib/scramble.glsl"
#include "sort/sample/rank.glsl"

// Leaves the indices of the samples in the cells, in order, and returns how many a bucket has.
uint sort_sample() {
  uint salt = scramble(load_word(seed, 0u) ^ address_hash(seed));
  begin_votes();
  uint each = min(oversampling, min(RANK_KEYS, total) / buckets), samples = each * buckets;
  uint stretch = total / samples, longer = total % samples;
  set_ranked(samples);
  FOR_EACH_RANKED(r) {
    uint offset, fraction;
    umulExtended(scramble(salt + item(r)), stretch + uint(item(r) < longer), offset, fraction);
    origin[r] = item(r) * stretch + min(item(r), longer) + offset;
  }
  barrier();
  rank_block(true);
  barrier();
  FOR_EACH_RANKED(r) if (item(r) < samples) cells[slot[r]] = origin[r];
  barrier();
  return each;
}

Splitter splitter_after(uint bucket, uint samples_each) {
  return splitter_from_element(cells[(bucket + 1u) * samples_each]);
}
