// A HotSortSegmentedSort, as a planner sees it.
#pragma once

#include "gen/operations/sort_request.h"

namespace hotsort::gen {

// These are the layout of templates/segmented/summary.glsl.
constexpr uint32_t kSegmentClasses = 17;
constexpr uint32_t kMaxTiers = 4;  // Grid t is for tier t of the short segments.
constexpr uint32_t kPieceGrid = kMaxTiers;
constexpr uint32_t kScanGrid = kPieceGrid + 1;
constexpr uint32_t kWholeGrid = kScanGrid + 1;
constexpr uint32_t kSummaryGrids = kSegmentClasses + 1;
constexpr uint32_t kSummaryList = kSummaryGrids + 3 * (kWholeGrid + 1);

inline Array summary_grid(const Array& summary, uint32_t grid) {
  return summary.part((kSummaryGrids + 3 * grid) * uint64_t{4}, 12);
}

// The keys and the values of a whole array.
struct Elements {
  Array keys;
  Array values;
};

inline Elements select(const Value& condition, const Elements& then, const Elements& otherwise) {
  return {select(condition, then.keys, otherwise.keys),
          select(condition, then.values, otherwise.values)};
}

struct SegmentedRequest {
  // Declares the inputs.
  SegmentedRequest(PlanBuilder& plan, ElementWidth element);

  SortRequest sort;
  Value layout;
  Value rows;      // Whether the segments are equal rows.
  Value segments;  // With a number on the device, the most.
  Value segments_on_device;
  Value row_length;
  Value row_stride;
  Value local_positions;
  Array begins;
  Array ends;
  Array segment_count_word;

  // No segment is longer than this.
  Value longest() const { return select(rows, min(row_length, sort.count), sort.count); }

  // What templates/segmented/segments.glsl begins its push block with. Arrays that the step does
  // not use have no bytes; with no values coming in, it makes positions.
  Arguments arguments(const Elements& in, const Elements& out) const;
  // For a step that sorts from the caller's input to the caller's output.
  Arguments sort_arguments() const;
  // For a step that touches no element.
  Arguments offset_arguments() const;
};

// A template of the folder segmented/, with the macros that they all take.
KernelSource segmented_kernel(const Target& target, const std::string& file,
                              const std::string& variant, uint32_t invocations,
                              const Macros& macros = {});

}  // namespace hotsort::gen
