// The sorts of the segments that one workgroup can take. Tiny ones share the blocks of a bitonic
// network, whose tiers each serve a range of classes with one kernel. Longer ones have a tile each.
#pragma once

#include "gen/operations/segmented_blocks.h"

namespace hotsort::gen {

class ShortSegments {
 public:
  // The source's arguments for a step. Each has a share of its own, as in an Access.
  using SourceArguments = std::function<Arguments(uint32_t share)>;

  // There are two sets of tiers, and `stable` chooses: one serves every request, and the other
  // those with no visible ties.
  ShortSegments(const Target& target, SegmentSource source, const Value& stable);

  const Value& stable() const { return stable_; }
  uint32_t most_keys(bool stable) const;
  Value most_keys() const { return select(stable_, most_keys(true), most_keys(false)); }
  Value all_fit() const { return source_.longest <= most_keys(); }
  // Whether a workgroup for each, with room for the longest, is done sooner than lists would be.
  Value are_few(PlanBuilder& plan) const;
  // For the kernels that list segments by class.
  Macros class_macros(bool stable) const;

  // The first sorts segments that all_fit().
  void plan_unlisted(PlanBuilder& plan, const Arguments& arguments) const;
  void plan_listed(PlanBuilder& plan, const Array& summary, const SourceArguments& source) const;

 private:
  using TierBody = std::function<void(const SegmentTier&, const KernelSource&)>;
  KernelSource block_kernel(const SegmentTier& tier, bool stable) const;
  // Returns whether one of these blocks takes the segments.
  Value plan_row_blocks(PlanBuilder& plan, const Arguments& arguments) const;
  void plan_tiers_and_tiles(PlanBuilder& plan, const Arguments& arguments) const;
  void plan_block(PlanBuilder& plan, const SegmentTier& tier, const KernelSource& kernel,
                  const Arguments& arguments) const;
  // Plans tier `index` of whichever set serves the request, if a segment can reach it.
  void with_tier(PlanBuilder& plan, uint32_t index, const TierBody& body) const;
  Value most_workgroups(const SegmentTier& tier) const;
  Value least_in_tile(const std::vector<SegmentTile>& tiles, uint32_t index) const;
  Value reaches_tile(const std::vector<SegmentTile>& tiles, uint32_t index) const;

  const Target& target_;
  SegmentSource source_;
  Value stable_;
  TileSettings settings_;
  std::vector<SegmentTier> tiers_[2];  // Without and with stable ties.
  std::vector<SegmentTier> row_blocks_[2];
};

}  // namespace hotsort::gen
