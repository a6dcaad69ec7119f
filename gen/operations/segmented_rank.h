// The rank sort of a few short segments. Its work grows with the square of their length, but it has
// the least latency.
#pragma once

#include "gen/operations/segmented_request.h"

namespace hotsort::gen {

class RankedSegments {
 public:
  RankedSegments(const Target& target, PlanBuilder& plan, const SegmentedRequest& request);

  // Whether it can sort the segments, and is the fastest way.
  Value serves() const;
  void plan() const;

 private:
  uint32_t places() const { return invocations_ * rows_; }

  const Target& target_;
  PlanBuilder& plan_;
  const SegmentedRequest& request_;
  SegmentSource source_;
  Setting settings_;
  uint32_t invocations_;
  uint32_t rows_;
};

}  // namespace hotsort::gen
