// What the sample sort's kernels share: their arguments, how they cut up the live count, and the
// arrays between them.
#include "lib/records.glsl"
#include "lib/sink.glsl"
#include "lib/source.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys;  // The input, or for the finish the output.
  Address values;
  Address keys_spare;  // With mapped keys. It takes the values too where they make records.
  Address values_spare;
  Address splitters;  // For each bucket but the first.
  Address pieces;     // For each tile and bucket: where its piece begins in the tile, and from bit 16 on its size.
  Address seed;       // Any word. It moves the sample, which never shows in the result.
  uint others_up_to;  // Live counts up to this, or above the next, are another algorithm's.
  uint most_count;
  uint most_buckets;  // For each tile in `pieces`.
  uint bucket_keys;   // The least mean size of a bucket that is worth a workgroup,
  uint safe_keys;     // and the largest at which one hardly ever overflows.
  uint wave;          // Workgroups of the finish that fill the device.
  uint most_tiles;
  uint tile_granule;
  uint oversampling;  // Samples for each bucket, where those are as full as is safe.
  uint most_samples;
};

// 0 if there is nothing to do.
uint own_count() {
  uint live = live_count(request, count, count_address);
  return mix(0u, live, live > others_up_to && live <= most_count);
}

// As few whole waves as hold the count.
uint bucket_count(uint live) {
  return min(min(most_buckets, CEIL_DIV(live, bucket_keys)), CEIL_DIV(live, safe_keys * wave) * wave);
}

uint tile_length(uint live) { return CEIL_DIV(live, most_tiles * tile_granule) * tile_granule; }

// Splitters are compared by key, then by value if that counts, and then by position. So equal keys
// spread over buckets as evenly as distinct ones, and the buckets keep their order.
struct Splitter {
  Key field;  // The compared bits of a mapped key.
  Value value;
  uint position;
};

// `by_value` is a constant.
bool is_before(const Splitter a, const Splitter b, const bool by_value) {
  bool smaller = less(a.field, b.field), ties = a.field == b.field, earlier = a.position < b.position;
  bool smaller_value = less(a.value, b.value), same_value = a.value == b.value;
  bool wins_values = same_value && earlier, wins_tie = by_value ? smaller_value || wins_values : earlier;
  bool tie_won = ties && wins_tie;
  return smaller || tie_won;
}

// Each has three pairs of words.
void store_splitter(uint bucket, const Splitter splitter) {
  store(splitters, 3u * bucket, widen(splitter.field));
  store(splitters, 3u * bucket + 1u, widen(splitter.value));
  store(splitters, 3u * bucket + 2u, widen(splitter.position));
}

Splitter load_splitter(uint bucket) {
  return Splitter(Key(load_word_pair(splitters, 3u * bucket)), Value(load_word_pair(splitters, 3u * bucket + 1u)),
                  load_word_pair(splitters, 3u * bucket + 2u).x);
}

void load_spare(uint index, out Key key, out Value value) {
  if (HAS_RECORDS) {
    load_record(keys_spare, index, key, value);
  } else {
    key = load_key(stored_source(keys_spare, values_spare), index);
    value = load_value(stored_source(keys_spare, values_spare), index);
  }
}

void store_spare(uint index, Key key, Value value) {
  if (HAS_RECORDS) {
    store_record(keys_spare, index, key, value);
  } else {
    store_key(stored_sink(keys_spare, values_spare), index, key);
    store_value(stored_sink(keys_spare, values_spare), index, value);
  }
}
