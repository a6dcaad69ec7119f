// The sample sort's tiers in the "partition" section of a config, with defaults for what it leaves
// out.
#pragma once

#include "gen/sort/tile_rank.h"

namespace hotsort::gen {

struct SampleKernel {
  RadixTile tile;
  Ranking ranking;
};

// How one tier of counts is sorted.
struct SampleTier {
  uint64_t up_to = 0;
  uint32_t buckets = 0;      // At most.
  uint32_t bucket_keys = 0;  // Their least mean size.
  uint32_t safe_keys = 0;    // The largest mean size at which few overflow.
  uint32_t oversampling = 0;
  RadixTile sample;
  SampleKernel split;
  SampleKernel finish;

  // An invocation of the finish looks after one.
  uint32_t most_tiles() const { return finish.tile.invocations; }
};

// For rising counts. One may end before the one before it does.
std::vector<SampleTier> read_sample_tiers(const Target& target);

}  // namespace hotsort::gen
