// A HotSortSegmentedSort, as a planner sees it.
#pragma once

#include "gen/operations/segment_source.h"

namespace hotsort::gen {

struct SegmentedRequest {
  // Declares the inputs.
  SegmentedRequest(PlanBuilder& plan, ElementWidth element);
  // For another planner: rows that fill the arrays of `sort`, whose count is on the host.
  SegmentedRequest(const SortRequest& sort, const Value& row_count, const Value& row_length);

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
  bool fills_arrays = false;

  Value reached_segments() const;
  SegmentSource source() const;

  // What templates/segmented/segments.glsl begins its push block with. Arrays that the step does
  // not use have no bytes; with no values coming in, it makes positions. `share` is that of an
  // Access.
  Arguments arguments(const Elements& in, const Elements& out, uint32_t share) const;
  // For a step that sorts from the caller's input to the caller's output.
  Arguments sort_arguments(uint32_t share) const;
  // For a step that touches no element.
  Arguments offset_arguments() const;
};

// This is how any planner sorts segments. It adds no barrier before its steps, and for equal rows
// no indirect dispatch.
void plan_segments(const Target& target, PlanBuilder& plan, const SegmentedRequest& request,
                   Scratch& scratch);

}  // namespace hotsort::gen
