// A segmented sort with its data on the host.
#pragma once

#include "tools/harness/random.h"
#include "tools/operations/sort/case.h"

namespace hotsort::tools {

struct SegmentedCase {
  SortCase sort;  // The whole array.
  uint32_t layout = HOTSORT_SEGMENTS_BOUNDARIES;
  std::vector<uint32_t> begins;  // Or the boundaries, or the words of a run table.
  std::vector<uint32_t> ends;
  uint32_t row_count = 0;
  uint32_t row_length = 0;
  uint32_t row_stride = 0;
  bool local_positions = false;
  std::optional<uint32_t> device_segment_count;

  uint32_t segment_count() const;
  uint32_t live_segment_count() const {
    return std::min(segment_count(), device_segment_count.value_or(~0U));
  }
  // Clamped to the live array.
  Span span(size_t segment) const;
  // The two live segments that share the lowest element, if any do.
  std::optional<std::pair<uint32_t, uint32_t>> first_overlap() const;
  // Positions that no segment sorts start again after so many elements.
  uint64_t period() const {
    return local_positions && row_length > 0 ? row_length : sort.keys.size();
  }

  // All but its memory and its `sort`.
  HotSortSegmentedSort request() const;

  std::vector<Array> arrays(const ReadySorter& sorter) const;
  static Call call(const ReadySorter& sorter, std::span<const SegmentedCase> cases,
                   std::span<const Placed> places);
  std::string describe() const;
  // Whole arrays. Where no segment lies they hold the inputs, and in an argsort the positions.
  SortResult result(const Placed& placed) const {
    return read_whole(placed, sort.request(), period());
  }
  void verify(const Placed& placed) const;
};

using SegmentedRun = Run<SegmentedCase>;
inline void check_segmented_sorts(const Gpu& gpu, const ReadySorter& sorter,
                                  const std::vector<SegmentedCase>& cases) {
  check_cases(gpu, sorter, cases);
}

// Each of `sorts` gets the one of `wholes` in its place.
Work recording(const ReadySorter& sorter, std::vector<HotSortSegmentedSort> sorts,
               std::vector<HotSortSort> wholes);

// As SegmentedCase::result().
SortResult reference_sort(const SegmentedCase& job);

// Any request over `count` elements that the sorter takes, with segments that do not overlap.
SegmentedCase random_segmented_case(Random& random, const ReadySorter& sorter, size_t count);

}  // namespace hotsort::tools
