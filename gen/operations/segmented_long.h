// The merge sort of the segments that are too long for a workgroup. Each is cut into pieces, which
// are sorted. Then merges of many runs at a time follow, as many as its class says.
#pragma once

#include "gen/operations/segmented_tiles.h"

namespace hotsort::gen {

class LongSegments {
 public:
  // For the segments of one class, a step takes what the one before it stored, or else the input.
  struct Step {
    bool merges;
    bool stores;
    uint32_t later_merges;
    uint32_t share;  // As in an Access.
  };
  using SourceArguments = std::function<Arguments(const Step&)>;

  // If no segment can pass `longest_short`, it takes no scratch and adds no steps.
  LongSegments(PlanBuilder& plan, const Target& target, SegmentSource source,
               const Value& longest_short, const Array& summary, Scratch& scratch);

  const Value& merges() const { return merges_; }  // Of the longest segment.
  // For the step that lists the pieces.
  const Value& piece_keys() const { return piece_keys_; }
  const Value& piece_room() const { return piece_room_; }
  Arguments piece_list_arguments() const;

  // A barrier must lie between these two.
  void plan_pieces(const SourceArguments& source) const;
  void plan_merges(const SourceArguments& source) const;

 private:
  uint64_t reach(uint32_t merges) const;
  Value count_merges(const Value& longest_short) const;
  Value wave() const;
  uint32_t least_piece_keys() const;
  Value choose_piece_keys() const;
  Value most_pieces(const Value& longest_short) const;
  // For each class whose segments have more than `after` merges.
  void plan_step(const KernelSource& kernel, uint32_t after,
                 const std::function<Arguments(uint32_t merges, uint32_t share)>& arguments) const;

  PlanBuilder& plan_;
  const Target& target_;
  SegmentSource source_;
  TileSettings settings_;
  Value merges_;
  Value piece_keys_;
  Value piece_room_;
  Array summary_;
  Array pieces_;
  Array cuts_;
};

}  // namespace hotsort::gen
