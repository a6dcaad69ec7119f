// A segmented sort with its data on the host.
#pragma once

#include "tools/harness/random.h"
#include "tools/operations/sort/case.h"

namespace hotsort::tools {

struct Span {
  size_t begin;
  size_t size;
};

struct SegmentedCase {
  SortCase sort;  // The whole array.
  uint32_t layout = HOTSORT_SEGMENTS_BOUNDARIES;
  std::vector<uint32_t> begins;  // Or the boundaries.
  std::vector<uint32_t> ends;
  uint32_t row_count = 0;
  uint32_t row_length = 0;
  uint32_t row_stride = 0;
  bool local_positions = false;
  std::optional<uint32_t> device_segment_count;

  uint32_t segment_count() const;
  // The live segments that are not empty, clamped to the live array.
  std::vector<Span> spans() const;
  // The outputs where no segment lies: the inputs, and in an argsort the positions.
  SortResult unsorted() const;

  // All but its memory and its `sort`.
  HotSortSegmentedSort request() const;
  std::string describe() const;
};

// Whole arrays, as in unsorted() outside the segments.
SortResult reference_sort(const SegmentedCase& job);

// Any request over `count` elements of that width, with segments that do not overlap.
SegmentedCase random_segmented_case(Random& random, const ElementType& width, size_t count);

}  // namespace hotsort::tools
