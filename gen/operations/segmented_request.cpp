#include "gen/operations/segmented_request.h"

namespace hotsort::gen {
namespace {

using format::Input;
using format::SegmentLayout;

enum FlagShift : uint32_t {
  kRows,
  kSegmentsOnDevice,
  kLocalPositions,
  kMakesPositions,
  kStoresKeys,
  kInRunTable
};

// The list of them stays under 4 GiB.
constexpr uint64_t kMaxSegments = (uint64_t{1} << 30) - kSummaryList;
constexpr uint64_t kRunBytes = 16;  // Of a HotSortRun.

Value is(const Value& layout, SegmentLayout wanted) {
  return layout == static_cast<uint64_t>(wanted);
}

}  // namespace

SegmentedRequest::SegmentedRequest(PlanBuilder& plan, ElementWidth element)
    : sort(read_sort_request(plan, element)),
      layout(plan.input(Input::kSegmentLayout, static_cast<uint64_t>(SegmentLayout::kRunTable))),
      rows(is(layout, SegmentLayout::kRows)),
      segments(plan.input(Input::kRowCount, kMaxSegments)),
      segments_on_device(plan.flag(Input::kRowCountOnDevice)),
      row_length(plan.input(Input::kRowLength, UINT32_MAX)),
      row_stride(plan.input(Input::kRowStride, UINT32_MAX)),
      local_positions(plan.flag(Input::kLocalPositions)),
      begins(plan.array(Input::kBegins,
                        (!rows) * (segments + is(layout, SegmentLayout::kBoundaries)) *
                            select(is(layout, SegmentLayout::kRunTable), kRunBytes, 4))),
      // A run's count follows its start, as an end follows its begin among boundaries.
      ends(select(
          is(layout, SegmentLayout::kBoundaries) || is(layout, SegmentLayout::kRunTable),
          begins.part(4, max(begins.bytes, 4) - 4),
          plan.array(Input::kEnds, is(layout, SegmentLayout::kBeginsAndEnds) * segments * 4))),
      segment_count_word(plan.array(Input::kRowCountAddress, segments_on_device * 4)) {}

SegmentedRequest::SegmentedRequest(const SortRequest& sort, const Value& row_count,
                                   const Value& row_length)
    : sort(sort),
      layout(static_cast<uint64_t>(SegmentLayout::kRows)),
      rows(1),
      segments(row_count),
      segments_on_device(0),
      row_length(row_length),
      row_stride(row_length),
      local_positions(0),
      begins{0, 0},
      ends{0, 0},
      segment_count_word{0, 0},
      fills_arrays(true) {}

// Rows past the count are empty. Those that overlap may end up as anything, so they count as if
// they lay end to end.
Value SegmentedRequest::reached_segments() const {
  if (fills_arrays) return segments;
  return select(rows, min(segments, ceil_div(sort.count, max(row_length, row_stride))), segments);
}

SegmentSource SegmentedRequest::source() const {
  return {Macros()
              .code("SEGMENTS", "\"segmented/segments.glsl\"")
              .number("SEGMENTS_ARE_ROWS", kRows)
              .number("SEGMENTS_ARE_RUNS", kInRunTable)
              .number("SEGMENT_COUNT_ON_DEVICE", kSegmentsOnDevice)
              .number("LOCAL_POSITIONS", kLocalPositions)
              .number("MAKES_POSITIONS", kMakesPositions)
              .number("STORES_KEYS", kStoresKeys),
          reached_segments(),
          fills_arrays ? row_length : select(rows, min(row_length, sort.count), sort.count),
          sort.count, rows};
}

Arguments SegmentedRequest::arguments(const Elements& in, const Elements& out,
                                      uint32_t share) const {
  return {{"count_address", reads(sort.device_count.word)},
          {"count", sort.count},
          {"request", sort.word()},
          {"begins", reads(begins)},
          {"ends", reads(ends)},
          {"segment_count_address", reads(segment_count_word)},
          {"segment_count", reached_segments()},
          {"segment_flags", rows << kRows | segments_on_device << kSegmentsOnDevice |
                                local_positions << kLocalPositions |
                                (in.values.bytes == 0) << kMakesPositions |
                                (out.keys.bytes != 0) << kStoresKeys |
                                is(layout, SegmentLayout::kRunTable) << kInRunTable},
          {"row_length", row_length},
          {"row_stride", row_stride},
          {"keys_in", Access{in.keys, false, share}},
          {"values_in", Access{in.values, false, share}},
          {"keys_out", Access{out.keys, true, share}},
          {"values_out", Access{out.values, true, share}}};
}

Arguments SegmentedRequest::sort_arguments(uint32_t share) const {
  return arguments(sort.in, sort.out, share);
}

Arguments SegmentedRequest::offset_arguments() const { return arguments({}, {}, 0); }

}  // namespace hotsort::gen
