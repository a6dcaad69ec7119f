#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hotsort::tools {

struct Measurement {
  std::string algorithm;
  std::string case_name;  // The type, then "/" and the distribution unless that is uniform.
  uint64_t count = 0;
  double median_us = 0;
  uint64_t scratch_bytes = 0;
};

// With the columns peer, case, n and median_us.
std::string measurements_as_csv(const std::vector<Measurement>& measurements,
                                const std::string& device);

// The same columns, below any lines that begin with #. `name` is for messages.
std::vector<Measurement> measurements_from_csv(const std::string& name, const std::string& csv);

}  // namespace hotsort::tools
