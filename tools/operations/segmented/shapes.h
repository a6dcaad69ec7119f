// The ways in which a benchmark cuts its keys into segments.
#pragma once

#include <vector>

#include "tools/operations/sort/distributions.h"

namespace hotsort::tools {

struct SegmentShape {
  std::vector<uint64_t> boundaries;
  uint32_t row_length = 0;  // If not 0, the segments are given as equal rows.
  const Distribution* keys = nullptr;
};

// docs/segmented-sort.md lists the names. `count` is for those that do not say how many keys they
// have.
SegmentShape make_segment_shape(const std::string& name, uint64_t count);

}  // namespace hotsort::tools
