#include "runtime/core/operations/operations.h"

namespace hotsort::runtime {
namespace {

HotSortResult translate_rows(const Reporter& reporter, const HotSortSegmentedSort& sort,
                             Call& call) {
  if (sort.begins.bytes != 0 || sort.ends.bytes != 0) {
    return reporter.fail(kInvalid, "Offsets are given, but the layout is HOTSORT_SEGMENTS_ROWS.");
  }
  const uint64_t stride = sort.row_stride != 0 ? sort.row_stride : sort.row_length;
  if (sort.segment_count > 0 && (sort.segment_count - 1) * stride + sort.row_length > UINT32_MAX) {
    return reporter.fail(kInvalid, "%u rows of %u, %llu apart, reach past 2^32 elements.",
                         sort.segment_count, sort.row_length, Long(stride));
  }
  call.inputs[Input::kRowLength] = sort.row_length;
  call.inputs[Input::kRowStride] = stride;
  return HOTSORT_SUCCESS;
}

HotSortResult translate_offsets(const Reporter& reporter, const HotSortSegmentedSort& sort,
                                Call& call) {
  if (sort.row_length != 0 || sort.row_stride != 0) {
    return reporter.fail(kInvalid, "A row length is given without HOTSORT_SEGMENTS_ROWS.");
  }
  const bool has_ends = sort.layout == HOTSORT_SEGMENTS_BEGINS_AND_ENDS;
  if (!has_ends && sort.ends.bytes != 0) {
    return reporter.fail(kInvalid, "ends is given without HOTSORT_SEGMENTS_BEGINS_AND_ENDS.");
  }
  if (sort.segment_count == 0) return HOTSORT_SUCCESS;
  const uint64_t bytes = uint64_t{sort.segment_count} * 4;
  uint64_t begins_bytes = has_ends ? bytes : bytes + 4;
  if (sort.layout == HOTSORT_SEGMENTS_RUN_TABLE) {
    begins_bytes = uint64_t{sort.segment_count} * sizeof(HotSortRun);
  }
  call.add({"begins", sort.begins, Input::kBegins, begins_bytes, 4, Use::kRead});
  call.add({"ends", sort.ends, Input::kEnds, has_ends ? bytes : 0, 4, Use::kRead});
  return HOTSORT_SUCCESS;
}

HotSortResult translate_segmented_sort(const Sorter& sorter, const Reporter& reporter,
                                       const void* problem, Call& call) {
  HotSortSegmentedSort sort;
  HOTSORT_TRY(read_sized(reporter, "HotSortSegmentedSort", problem,
                         HOTSORT_SIZE_THROUGH(HotSortSegmentedSort, device_segment_count), &sort,
                         sizeof sort));
  if (sort.flags >= HOTSORT_SEGMENTED_LOCAL_POSITIONS * 2) {
    return reporter.fail(kInvalid, "The segmented sort flags 0x%X are unknown.", sort.flags);
  }
  if (sort.layout > HOTSORT_SEGMENTS_RUN_TABLE) {
    return reporter.fail(kInvalid, "The segment layout %u is unknown.", sort.layout);
  }
  // Before the flat sort's translator, which would ask the flat sort's plan for its slabs.
  HotSortSort whole;
  HOTSORT_TRY(read_sized(reporter, "HotSortSort", sort.sort,
                         HOTSORT_SIZE_THROUGH(HotSortSort, value_bits), &whole, sizeof whole));
  if (whole.flags & HOTSORT_SORT_SLAB_ORDER) {
    return reporter.fail(kInvalid, "A segmented sort cannot give slab order.");
  }
  HOTSORT_TRY(kSort.translate(sorter, reporter, sort.sort, call));
  HOTSORT_TRY(sort.layout == HOTSORT_SEGMENTS_ROWS ? translate_rows(reporter, sort, call)
                                                   : translate_offsets(reporter, sort, call));
  if (sort.flags & HOTSORT_SEGMENTED_COUNT_ON_DEVICE) {
    call.inputs[Input::kRowCountOnDevice] = 1;
    call.add({"device_segment_count", sort.device_segment_count, Input::kRowCountAddress, 4, 4,
              Use::kRead});
  } else if (sort.device_segment_count.bytes != 0) {
    return reporter.fail(
        kInvalid, "device_segment_count is given without HOTSORT_SEGMENTED_COUNT_ON_DEVICE.");
  }
  call.inputs[Input::kSegmentLayout] = sort.layout;
  call.inputs[Input::kRowCount] = sort.segment_count;
  call.inputs[Input::kLocalPositions] = (sort.flags & HOTSORT_SEGMENTED_LOCAL_POSITIONS) != 0;
  return HOTSORT_SUCCESS;
}

}  // namespace

const Translator kSegmentedSort{format::Operation::kSegmentedSort, translate_segmented_sort};

}  // namespace hotsort::runtime
