// The radix sort of the segments that are longer than a block. Each pass counts, scans and scatters
// the pieces of all of them together. A segment of one piece is taken whole, and counts itself.
#pragma once

#include "gen/algorithms/radix_settings.h"
#include "gen/operations/segment_source.h"

namespace hotsort::gen {

class LongSegments {
 public:
  // The source's arguments for the steps of one pass.
  struct Pass {
    uint32_t index;
    Arguments to_count;
    Arguments to_scatter;
  };

  // With no passes, it takes no scratch and adds no steps.
  LongSegments(PlanBuilder& plan, const Target& target, SegmentSource source, const Value& passes,
               const Array& summary, Scratch& scratch);

  // For the step that lists the pieces.
  const Value& piece_keys() const { return piece_keys_; }
  Arguments piece_list_arguments() const;

  uint32_t most_passes() const { return target_.element.words() * 32 / kDigitBits; }
  // Adds a barrier after each of the pass's three steps. The second touches no element, so
  // `beside_scan` may plan steps that do.
  void plan_pass(const Pass& pass, const std::function<void()>& beside_scan) const;

 private:
  Arguments pass_arguments(uint32_t pass, bool writes_table, bool wholes) const;
  void plan_scatter(const Pass& pass, bool wholes) const;

  PlanBuilder& plan_;
  const Target& target_;
  SegmentSource source_;
  Setting settings_;
  RadixSettings radix_;
  RadixTile tile_;
  RadixTile whole_tile_;  // For segments of one piece.
  uint64_t least_piece_keys_;
  Value passes_;
  Value piece_keys_;
  Value piece_room_;
  Array summary_;
  Array pieces_;
  Array table_;
};

}  // namespace hotsort::gen
