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

// The same, with the sizes as a run table has them. A start and its count may pass 2^32.
void choose_run_table(Random& random, size_t count, SegmentedCase& job) {
  choose_begins_and_ends(random, count, job);
  std::vector<uint32_t> table;
  for (size_t i = 0; i < job.begins.size(); ++i) {
    const uint32_t size = job.ends[i] - std::min(job.begins[i], job.ends[i]);
    table.insert(table.end(), {job.begins[i], job.ends[i] == UINT32_MAX ? UINT32_MAX : size,
                               random.below(count + 1), random.below(count + 1)});
  }
  job.begins = table;
  job.ends.clear();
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
  if (layout == HOTSORT_SEGMENTS_RUN_TABLE) return static_cast<uint32_t>(begins.size() / 4);
  const bool boundaries = layout == HOTSORT_SEGMENTS_BOUNDARIES && !begins.empty();
  return static_cast<uint32_t>(begins.size() - (boundaries ? 1 : 0));
}

Span SegmentedCase::span(size_t segment) const {
  uint64_t begin = segment * (row_stride != 0 ? row_stride : row_length);
  uint64_t end = begin + row_length;
  if (layout == HOTSORT_SEGMENTS_RUN_TABLE) {
    begin = begins[segment * 4];
    end = begin + begins[segment * 4 + 1];
  } else if (layout != HOTSORT_SEGMENTS_ROWS) {
    begin = begins[segment];
    end = layout == HOTSORT_SEGMENTS_BOUNDARIES ? begins[segment + 1] : ends[segment];
  }
  end = std::min<uint64_t>(end, sort.live_count());
  return begin < end ? Span{begin, end - begin} : Span{0, 0};
}

std::optional<std::pair<uint32_t, uint32_t>> SegmentedCase::first_overlap() const {
  std::vector<std::pair<uint32_t, uint32_t>> by_begin;
  for (uint32_t i = 0; i < live_segment_count(); ++i) {
    if (const Span own = span(i); own.size > 0) by_begin.emplace_back(own.begin, i);
  }
  std::sort(by_begin.begin(), by_begin.end());
  for (size_t i = 1; i < by_begin.size(); ++i) {
    const uint32_t earlier = by_begin[i - 1].second;
    if (by_begin[i].first < span(earlier).end()) return std::pair(earlier, by_begin[i].second);
  }
  return std::nullopt;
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

std::vector<Array> SegmentedCase::arrays(const ReadySorter& sorter) const {
  const HotSortSort whole = sort.request();
  HotSortSegmentedSort asked = request();
  asked.sort = &whole;
  Array scratch = scratch_for(sorter, asked);
  // Neighbours are joined, or the list could outweigh the keys.
  std::vector<Span> parts;
  for (size_t i = 0; i < live_segment_count(); ++i) {
    const Span own = span(i);
    if (!parts.empty() && parts.back().end() == own.begin) {
      parts.back().size += own.size;
    } else if (own.size > 0) {
      parts.push_back(own);
    }
  }
  std::vector<Array> arrays = sort.arrays_with(std::move(scratch), whole.count, parts);
  arrays.push_back(Array::input("begins", 4, bytes_of(begins)));
  arrays.push_back(Array::input("ends", 4, bytes_of(ends)));
  arrays.push_back(Array::word("device_segment_count", device_segment_count));
  return arrays;
}

Work recording(const ReadySorter& sorter, std::vector<HotSortSegmentedSort> sorts,
               std::vector<HotSortSort> wholes) {
  const auto kept = std::make_shared<const std::vector<HotSortSort>>(std::move(wholes));
  for (size_t i = 0; i < sorts.size(); ++i) sorts[i].sort = &(*kept)[i];
  return [kept, work = recording(sorter, std::move(sorts))](VkCommandBuffer commands) {
    work(commands);
  };
}

Call SegmentedCase::call(const ReadySorter& sorter, std::span<const SegmentedCase> cases,
                         std::span<const Placed> places) {
  std::vector<HotSortSegmentedSort> sorts;
  std::vector<HotSortSort> wholes;
  for (size_t i = 0; i < cases.size(); ++i) {
    wholes.push_back(with_memory(cases[i].sort.request(), places[i]));
    HotSortSegmentedSort& sort = sorts.emplace_back(cases[i].request());
    sort.begins = places[i].memory("begins");
    sort.ends = places[i].memory("ends");
    sort.device_segment_count = places[i].memory("device_segment_count");
  }
  return {recording(sorter, std::move(sorts), std::move(wholes))};
}

void SegmentedCase::verify(const Placed& placed) const {
  expect_same(result(placed), reference_sort(*this));
}

std::string SegmentedCase::describe() const {
  std::string text = concat(sort.describe(), ", in ", segment_count());
  if (layout == HOTSORT_SEGMENTS_ROWS) {
    text += concat(" rows of ", row_length, " (stride ", row_stride, ")");
  } else if (layout == HOTSORT_SEGMENTS_RUN_TABLE) {
    text += " segments by a run table";
  } else {
    text += layout == HOTSORT_SEGMENTS_BOUNDARIES ? " segments by boundaries" : " segments by ends";
  }
  if (device_segment_count) text += concat(", ", *device_segment_count, " on the device");
  return local_positions ? text + ", local positions" : text;
}

SortResult reference_sort(const SegmentedCase& job) {
  const SortCase& whole = job.sort;
  SortResult result{whole.has(HOTSORT_SORT_NO_KEY_OUTPUT) ? Column() : whole.keys, whole.values};
  if (whole.has(HOTSORT_SORT_ARGSORT)) {
    result.values =
        Column::generate(4, whole.keys.size(), [&](size_t i) { return i % job.period(); });
  }
  SortCase part = job.sort;
  part.device_count.reset();
  for (size_t segment = 0; segment < job.live_segment_count(); ++segment) {
    const Span span = job.span(segment);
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

SegmentedCase random_segmented_case(Random& random, const ReadySorter& sorter, size_t count) {
  // An older bundle has fewer layouts.
  const uint64_t last_layout = std::min<uint64_t>(
      sorter.plan().limit(format::Input::kSegmentLayout), HOTSORT_SEGMENTS_RUN_TABLE);
  SegmentedCase job{random_sort_case(random, sorter.spec.type, count),
                    random.below(last_layout + 1)};
  job.sort.flags &= ~HOTSORT_SORT_SLAB_ORDER;
  if (job.layout == HOTSORT_SEGMENTS_BOUNDARIES) job.begins = random_boundaries(random, count);
  if (job.layout == HOTSORT_SEGMENTS_BEGINS_AND_ENDS) choose_begins_and_ends(random, count, job);
  if (job.layout == HOTSORT_SEGMENTS_ROWS) choose_rows(random, count, job);
  if (job.layout == HOTSORT_SEGMENTS_RUN_TABLE) choose_run_table(random, count, job);
  job.local_positions = random.one_in(2);
  if (random.one_in(4)) {
    job.device_segment_count = random.one_in(4) ? ~0U : random.below(job.segment_count() + 2);
  }
  return job;
}

}  // namespace hotsort::tools
