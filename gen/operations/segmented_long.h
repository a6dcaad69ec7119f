// The radix sort of the segments that are longer than a block. Each pass counts, scans and scatters
// the pieces of all of them together. A segment of one piece is taken whole, and counts itself.
#pragma once

#include "gen/algorithms/radix_settings.h"
#include "gen/operations/segmented_request.h"

namespace hotsort::gen {

class LongSegments {
 public:
  // Unless `wanted` holds, it takes no scratch and adds no steps.
  LongSegments(const Target& target, const SegmentedRequest& request, const Value& wanted,
               const Array& summary, Scratch& scratch);

  // For the step that lists the pieces.
  const Array& pieces() const { return pieces_; }
  const Value& piece_room() const { return piece_room_; }
  const Value& piece_keys() const { return piece_keys_; }

  uint32_t most_passes() const { return request_.sort.element.words() * 32 / kDigitBits; }
  void refuse_too_many(PlanBuilder& plan) const;
  // The scan comes last, and touches no element.
  void plan_count_and_scan(PlanBuilder& plan, uint32_t pass) const;
  // It needs a barrier before it, and adds one after it.
  void plan_scatter(PlanBuilder& plan, uint32_t pass) const;

 private:
  Value may_have_pieces() const { return request_.longest() > least_piece_keys_; }
  Elements source(uint32_t pass) const;
  Elements destination(uint32_t pass) const;
  Arguments piece_arguments(uint32_t pass, const Elements& out, bool writes_table,
                            bool wholes) const;

  const Target& target_;
  const SegmentedRequest& request_;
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
  Elements spare_;
  Array keys_between_;  // The key output, or else a second spare array.
};

}  // namespace hotsort::gen
