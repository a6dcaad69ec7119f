#pragma once

#include "tools/harness/measurement.h"

namespace hotsort::tools {

// An SVG of throughput against size, with a panel for each case of `ours`. The rows of `others`
// that belong to those cases are drawn dashed.
std::string plot_throughput(const std::vector<Measurement>& ours,
                            const std::vector<Measurement>& others, const std::string& device);

}  // namespace hotsort::tools
