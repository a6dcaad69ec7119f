// A seeded sweep over the sizes of an operation, to find the cliffs in its time.
#pragma once

#include <functional>
#include <span>

#include "tools/harness/measurement.h"

namespace hotsort::tools {

struct SweepAxis {
  std::string name;
  uint32_t least;  // At least 1.
  uint32_t most;
};

using SweepPoint = std::vector<uint32_t>;  // A size for each axis.

// Lines that each run along one axis through a random point. Neighbours on a line differ by at most
// a quarter, or else by 1.
class Sweep {
 public:
  // `allowed` must admit the point of all least sizes, and no gaps within a line.
  Sweep(std::vector<SweepAxis> axes, const std::function<bool(const SweepPoint&)>& allowed,
        uint32_t lines_per_axis, uint64_t seed);

  // Line after line, each by rising size.
  const std::vector<SweepPoint>& points() const { return points_; }

  // `timed` has a row for each point and contender, with the contenders of a point together.
  // Returns a line for each contender and axis, with the neighbours whose times differ most.
  std::string worst_ratios(std::span<const Measurement> timed) const;

 private:
  std::vector<SweepAxis> axes_;
  std::vector<SweepPoint> points_;
  std::vector<std::vector<size_t>> steps_;  // For each axis, the points that follow a neighbour.
};

}  // namespace hotsort::tools
