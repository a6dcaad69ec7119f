// The block shapes that sort short segments. A segment's class is the log2 of its size, rounded up,
// and each tier serves a range of classes with one kernel.
#pragma once

#include "gen/algorithms/block_shape.h"

namespace hotsort::gen {

struct SegmentTier {
  BlockShape shape;
  uint32_t first_class;
  uint32_t last_class;
  bool stable;  // Whether it serves every request, or only those with no visible ties.

  uint32_t most_keys() const { return 1U << last_class; }
  // For templates/segmented/groups.glsl.
  Macros macros() const;
};

// From the config's "segmented" section, shortest first.
std::vector<SegmentTier> read_segment_tiers(const Target& target, bool stable);

}  // namespace hotsort::gen
