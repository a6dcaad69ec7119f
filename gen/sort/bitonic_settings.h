// The "bitonic" section of a config.
#pragma once

#include <vector>

#include "gen/sort/block_shape.h"

namespace hotsort::gen {

// Few rows give latency and many give throughput, so the shapes grow with the count.
struct BlockTier {
  uint64_t up_to;
  BlockShape sort;
  BlockShape merge;  // Powers of two, whose keys divide twice those of `sort`.
  BlockShape clean;  // The keys of `sort`, over a power of two.
};

std::vector<BlockTier> read_block_tiers(const Target& target);

// For block_sort_stable, smallest first. Its elements are a key and a place.
std::vector<BlockShape> read_stable_blocks(const Target& target);

}  // namespace hotsort::gen
