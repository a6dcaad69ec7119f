// The "bitonic" section of a config.
#pragma once

#include <vector>

#include "gen/algorithms/block_shape.h"

namespace hotsort::gen {

// Few rows give latency and many give throughput, so the block grows with the count.
struct BlockTier {
  uint64_t up_to;
  BlockShape sort;
  BlockShape clean;  // As many keys, in a shape of its own.
};

struct BitonicSettings {
  std::vector<BlockTier> tiers;
  uint32_t merge_rows;  // The chunks that one pass over memory merges.
  uint32_t merge_invocations;
  bool min_max;
};

BitonicSettings read_bitonic_settings(const Target& target, const Setting& section, uint32_t words);

// For the target's own elements.
BitonicSettings read_bitonic_settings(const Target& target);

}  // namespace hotsort::gen
