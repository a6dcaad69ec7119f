// The bitonic sort of the segments that fit a block. A segment's class is the log2 of its size,
// rounded up, and each tier serves a range of classes with one kernel.
#pragma once

#include "gen/operations/segment_source.h"
#include "gen/sort/block_shape.h"

namespace hotsort::gen {

struct SegmentTier {
  BlockShape shape;
  uint32_t first_class;
  uint32_t last_class;

  uint32_t most_keys() const { return 1U << last_class; }
};

class ShortSegments {
 public:
  // There are two sets of tiers, and `stable` chooses: one serves every request, and the other
  // those with no visible ties.
  ShortSegments(const Target& target, SegmentSource source, const Value& stable);

  const Value& stable() const { return stable_; }
  uint32_t most_keys(bool stable) const { return tiers_[stable].back().most_keys(); }
  Value all_fit() const;
  // For the kernels that list segments by class.
  Macros class_macros(bool stable) const;

  // In both of these, `arguments` are the source's. The first sorts segments that all_fit().
  void plan_unlisted(PlanBuilder& plan, const Arguments& arguments) const;
  void plan_listed(PlanBuilder& plan, uint32_t tier, const Array& summary,
                   const Arguments& arguments) const;

 private:
  using Body = std::function<void(const SegmentTier&, const KernelSource&)>;
  // Plans tier `index` of whichever set serves the request, if a segment can reach it.
  void with_tier(PlanBuilder& plan, uint32_t index, const Body& body) const;

  const Target& target_;
  SegmentSource source_;
  Value stable_;
  std::vector<SegmentTier> tiers_[2];  // Without and with stable ties; shortest first.
};

}  // namespace hotsort::gen
