// What the sample sort's two kernels share: their arguments, how they cut up the live count, and the
// spare arrays between them.
#include "block/tile_sort.glsl"
#include "lib/records.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys;  // The split's input, or the finish's output.
  Address values;
  Address keys_spare;  // With mapped keys. It takes the values too where they make records.
  Address values_spare;
  Address pieces;     // For each tile and bucket: where its piece begins in the tile, and from bit 16 on its size.
  Address seed;       // Any word. It moves the sample, which never shows in the result.
  uint most_count;    // A larger live count is another algorithm's.
  uint most_buckets;  // For each tile in `pieces`.
  uint bucket_keys;   // The least mean size of a bucket that is worth a workgroup,
  uint safe_keys;     // and the largest at which one hardly ever overflows.
  uint wave;          // Workgroups of the finish that fill the device.
  uint most_tiles;
  uint tile_granule;
  uint split_workgroups;
};

// 0 if there is nothing to do.
uint own_count() {
  uint live = live_count(request, count, count_address);
  return mix(0u, live, live <= most_count);
}

// As few whole waves as hold the count.
uint bucket_count(uint live) {
  return min(min(most_buckets, CEIL_DIV(live, bucket_keys)), CEIL_DIV(live, safe_keys * wave) * wave);
}

uint tile_length(uint live) { return CEIL_DIV(live, most_tiles * tile_granule) * tile_granule; }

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
