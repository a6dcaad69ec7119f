#include "tools/operations/segmented/case.h"

#include <algorithm>
#include <bit>

#include "gen/support/error.h"
#include "tools/operations/sort/random_cases.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::tools {
namespace {

// Lengths that are all alike, or of every scale; a fair share lie next to a power of two.
std::vector<uint32_t> random_boundaries(Random& random, size_t count) {
  const size_t longest = random.one_in(3) ? count : 1 + random_count(random, count);
  const bool alike = random.one_in(4);
  std::vector<uint32_t> boundaries = {random.one_in(2) ? 0 : random.below(count / 8 + 1)};
  while (boundaries.back() < count) {
    size_t length = alike ? longest - random.below(longest / 4 + 1) : random_count(random, longest);
    if (!alike && random.one_in(4)) length = std::bit_floor(length + 1) + random.below(3) - 1;
    boundaries.push_back(static_cast<uint32_t>(boundaries.back() + length));
  }
  if (random.one_in(4)) boundaries.push_back(UINT32_MAX);
  return boundaries;
}

// In any order, with gaps, and with some ends before their begins.
void choose_begins_and_ends(Random& random, size_t count, SegmentedCase& job) {
  const std::vector<uint32_t> boundaries = random_boundaries(random, count);
  for (size_t i = 0; i + 1 < boundaries.size(); ++i) {
    job.begins.push_back(boundaries[i] + (random.one_in(4) ? random.below(4) : 0));
    job.ends.push_back(random.one_in(16) ? boundaries[i] / 2 : boundaries[i + 1]);
    const size_t other = random.below(i + 1);
    std::swap(job.begins[i], job.begins[other]);
    std::swap(job.ends[i], job.ends[other]);
  }
}

void choose_rows(Random& random, size_t count, SegmentedCase& job) {
  job.row_length = static_cast<uint32_t>(1 + random_count(random, count));
  if (random.one_in(2)) job.row_stride = job.row_length + random.below(5);
  job.row_count =
      static_cast<uint32_t>(count / std::max(job.row_length, job.row_stride) + random.below(3));
}

Column slice(const Column& column, const Span& span) {
  return {column.width, column.bytes.substr(span.begin * column.width, span.size * column.width)};
}

}  // namespace

uint32_t SegmentedCase::segment_count() const {
  if (layout == HOTSORT_SEGMENTS_ROWS) return row_count;
  const bool boundaries = layout == HOTSORT_SEGMENTS_BOUNDARIES && !begins.empty();
  return static_cast<uint32_t>(begins.size() - (boundaries ? 1 : 0));
}

std::vector<Span> SegmentedCase::spans() const {
  std::vector<Span> spans;
  for (size_t i = 0; i < std::min(segment_count(), device_segment_count.value_or(~0U)); ++i) {
    size_t begin = i * (row_stride != 0 ? row_stride : row_length);
    size_t end = begin + row_length;
    if (layout != HOTSORT_SEGMENTS_ROWS) {
      begin = begins[i];
      end = layout == HOTSORT_SEGMENTS_BOUNDARIES ? begins[i + 1] : ends[i];
    }
    end = std::min(end, sort.live_count());
    if (begin < end) spans.push_back({begin, end - begin});
  }
  return spans;
}

SortResult SegmentedCase::unsorted() const {
  SortResult result{sort.has(HOTSORT_SORT_NO_KEY_OUTPUT) ? Column() : sort.keys, sort.values};
  if (sort.has(HOTSORT_SORT_ARGSORT)) {
    const size_t period = local_positions && row_length > 0 ? row_length : sort.keys.size();
    result.values = Column::generate(4, sort.keys.size(), [&](size_t i) { return i % period; });
  }
  return result;
}

HotSortSegmentedSort SegmentedCase::request() const {
  auto request = sized<HotSortSegmentedSort>();
  request.flags = (device_segment_count ? HOTSORT_SEGMENTED_COUNT_ON_DEVICE : 0) |
                  (local_positions ? HOTSORT_SEGMENTED_LOCAL_POSITIONS : 0);
  request.layout = layout;
  request.segment_count = segment_count();
  request.row_length = row_length;
  request.row_stride = row_stride;
  return request;
}

std::string SegmentedCase::describe() const {
  std::string text = concat(sort.describe(), ", in ", segment_count());
  if (layout == HOTSORT_SEGMENTS_ROWS) {
    text += concat(" rows of ", row_length, " (stride ", row_stride, ")");
  } else {
    text += layout == HOTSORT_SEGMENTS_BOUNDARIES ? " segments by boundaries" : " segments by ends";
  }
  if (device_segment_count) text += concat(", ", *device_segment_count, " on the device");
  return local_positions ? text + ", local positions" : text;
}

SortResult reference_sort(const SegmentedCase& job) {
  SortResult result = job.unsorted();
  SortCase part = job.sort;
  part.device_count.reset();
  for (const Span& span : job.spans()) {
    part.keys = slice(job.sort.keys, span);
    part.values = slice(job.sort.values, span);
    const SortResult sorted = reference_sort(part);
    const size_t base = part.has(HOTSORT_SORT_ARGSORT) && !job.local_positions ? span.begin : 0;
    for (size_t i = 0; i < sorted.keys.size(); ++i) result.keys.set(span.begin + i, sorted.keys[i]);
    for (size_t i = 0; i < sorted.values.size(); ++i) {
      result.values.set(span.begin + i, base + sorted.values[i]);
    }
  }
  return result;
}

SegmentedCase random_segmented_case(Random& random, const ElementType& width, size_t count) {
  SegmentedCase job{random_sort_case(random, width, count), random.below(3)};
  job.sort.flags &= ~HOTSORT_SORT_SLAB_ORDER;
  if (job.layout == HOTSORT_SEGMENTS_BOUNDARIES) job.begins = random_boundaries(random, count);
  if (job.layout == HOTSORT_SEGMENTS_BEGINS_AND_ENDS) choose_begins_and_ends(random, count, job);
  if (job.layout == HOTSORT_SEGMENTS_ROWS) choose_rows(random, count, job);
  job.local_positions = random.one_in(2);
  if (random.one_in(4)) {
    job.device_segment_count = random.one_in(4) ? ~0U : random.below(job.segment_count() + 2);
  }
  return job;
}

}  // namespace hotsort::tools
