#pragma once

#include "tools/harness/measurement.h"

namespace hotsort::tools {

// A table of each of `ours` beside the fastest of `peers` with the same case and count, with the
// peer's time over ours. Then each algorithm's worst ratio and their geometric mean.
void print_ratios(const std::vector<Measurement>& ours, const std::vector<Measurement>& peers);

}  // namespace hotsort::tools
