#include "tools/harness/sweep.h"

#include <algorithm>
#include <cmath>

#include "gen/support/error.h"
#include "tools/harness/random.h"
#include "tools/harness/table.h"

namespace hotsort::tools {
namespace {

// Each power of two is about as likely as the next.
SweepPoint draw_point(std::span<const SweepAxis> axes, Random& random) {
  SweepPoint point;
  for (const SweepAxis& axis : axes) {
    const double span = (axis.most + 1.0) / axis.least;
    point.push_back(static_cast<uint32_t>(axis.least * std::pow(span, random.fraction())));
  }
  return point;
}

}  // namespace

Sweep::Sweep(std::vector<SweepAxis> axes, const std::function<bool(const SweepPoint&)>& allowed,
             uint32_t lines_per_axis, uint64_t seed)
    : axes_(std::move(axes)), steps_(axes_.size()) {
  Random random(seed);
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    for (uint32_t line = 0; line < lines_per_axis; ++line) {
      SweepPoint point = draw_point(axes_, random);
      while (!allowed(point)) point = draw_point(axes_, random);
      const size_t first = points_.size();
      // Uneven steps, so that the sizes meet every alignment.
      for (uint64_t size = axes_[axis].least; size <= axes_[axis].most;
           size += std::max<uint64_t>(size / 4 - random.below(size / 16 + 1), 1)) {
        point[axis] = static_cast<uint32_t>(size);
        if (!allowed(point)) continue;
        if (points_.size() > first) steps_[axis].push_back(points_.size());
        points_.push_back(point);
      }
    }
  }
}

std::string Sweep::worst_ratios(std::span<const Measurement> timed) const {
  const size_t contenders = timed.size() / points_.size();
  std::string text;
  for (size_t contender = 0; contender < contenders; ++contender) {
    const auto at = [&](size_t point) { return &timed[point * contenders + contender]; };
    const auto ratio = [&](size_t step) {
      const double before = at(step - 1)->median_us, after = at(step)->median_us;
      return std::max(before, after) / std::min(before, after);
    };
    for (size_t axis = 0; axis < axes_.size(); ++axis) {
      if (steps_[axis].empty()) continue;
      const size_t worst = *std::ranges::max_element(steps_[axis], {}, ratio);
      text += concat(at(worst)->algorithm, ": worst ratio between neighbours in ", axes_[axis].name,
                     ": ", fixed(ratio(worst), 2), ", from ", at(worst - 1)->case_name, " (",
                     fixed(at(worst - 1)->median_us, 1), " us) to ", at(worst)->case_name, " (",
                     fixed(at(worst)->median_us, 1), " us).\n");
    }
  }
  return text;
}

}  // namespace hotsort::tools
