// The radix sort of the segments that are longer than a block. Each pass counts, scans and scatters
// the pieces of all of them together. A segment of few pieces is taken whole, and counts itself.
#pragma once

#include "gen/operations/segment_source.h"
#include "gen/sort/tile_rank.h"

namespace hotsort::gen {

class LongSegments {
 public:
  // The source's arguments for a step of a pass, which stores elements or only counts them. Whole
  // segments and pieces have a share each, as in an Access, after those of the short tiers.
  using SourceArguments = std::function<Arguments(bool stores, uint32_t share)>;

  // With no passes, it takes no scratch and adds no steps.
  LongSegments(PlanBuilder& plan, const Target& target, SegmentSource source, const Value& passes,
               const Array& summary, Scratch& scratch);

  // For the step that lists the pieces.
  const Value& piece_keys() const { return piece_keys_; }
  const Value& piece_room() const { return piece_room_; }
  Arguments piece_list_arguments() const;

  uint32_t most_passes() const { return ranking_.most_passes(target_.element); }
  // A pass is these two. The first adds a barrier after each of its steps, and the second one after
  // its only step.
  void plan_count_and_scan(uint32_t pass, const SourceArguments& source) const;
  void plan_scatters(uint32_t pass, const SourceArguments& source) const;

 private:
  Value has_pieces(uint32_t pass) const;
  // With one of the summary's grids.
  void dispatch(const KernelSource& kernel, uint32_t grid, const Arguments& arguments) const;
  Arguments pass_arguments(uint32_t pass, bool writes_table, bool wholes) const;
  void plan_scatter(uint32_t pass, const SourceArguments& source, bool wholes) const;

  PlanBuilder& plan_;
  const Target& target_;
  SegmentSource source_;
  Setting settings_;
  Ranking ranking_;
  RadixTile tile_;
  RadixTile whole_tile_;
  RadixTile count_tile_;
  uint64_t least_piece_keys_;
  uint64_t whole_keys_;  // Segments up to this long are taken whole.
  Value passes_;
  Value piece_keys_;
  Value piece_room_;
  Array summary_;
  Array pieces_;
  Array table_;
};

}  // namespace hotsort::gen
