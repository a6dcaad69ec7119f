#include "tools/harness/check.h"
#include "tools/operations/segmented/case.h"
#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {
namespace {

// Segments of both sides of each power of two, which is where their kernel or their group changes.
SegmentedCase job_of_every_class(Random& random, const ElementType& width, size_t max_count) {
  std::vector<uint32_t> boundaries = {0};
  for (uint32_t power = 1; boundaries.back() + 2 * power < max_count; power *= 2) {
    boundaries.push_back(boundaries.back() + power);
    boundaries.push_back(boundaries.back() + power + 1);
  }
  SegmentedCase job{random_sort_case(random, width, boundaries.back()), HOTSORT_SEGMENTS_BOUNDARIES,
                    boundaries};
  job.sort.flags &= ~HOTSORT_SORT_SLAB_ORDER;
  job.sort.device_count.reset();
  return job;
}

// Each is a flat sort of its own, if it is long enough.
SegmentedCase job_of_few_rows(Random& random, const ElementType& width, size_t max_count) {
  const auto rows = static_cast<uint32_t>(2 + random.below(3));
  const auto stride = static_cast<uint32_t>(1 + random.below(max_count / rows + 1));
  SegmentedCase job{random_sort_case(random, width, size_t{rows} * stride), HOTSORT_SEGMENTS_ROWS};
  job.row_count = rows;
  job.row_stride = stride;
  job.row_length = stride - random.below(std::min(stride, 3U));
  job.local_positions = (job.sort.flags & HOTSORT_SORT_ARGSORT) != 0;
  job.sort.flags &= ~HOTSORT_SORT_SLAB_ORDER;
  job.sort.device_count.reset();
  job.sort.typical_count = 0;
  return job;
}

size_t run(const Gpu& gpu, const ReadySorter& sorter, const CheckEffort& effort) {
  constexpr size_t kCasesOfEveryClass = 6, kFixedCases = kCasesOfEveryClass + 2;
  Random random(effort.seed);
  const ElementType& width = sorter.spec.type;
  size_t cases = 0;
  for (; cases < kCasesOfEveryClass; ++cases) {
    check_segmented_sorts(gpu, sorter, {job_of_every_class(random, width, effort.max_count)});
  }
  for (; cases < kFixedCases; ++cases)
    check_segmented_sorts(gpu, sorter, {job_of_few_rows(random, width, effort.max_count)});
  // Every fourth call has several problems. Half of the counts are large, to have room for long
  // segments.
  while (cases < kFixedCases + effort.random_cases) {
    std::vector<SegmentedCase> jobs(random.one_in(4) ? 2 + random.below(3) : 1);
    for (SegmentedCase& job : jobs) {
      const size_t count = random.one_in(2) ? random.below(effort.max_count + uint64_t{1})
                                            : random_count(random, effort.max_count);
      job = random_segmented_case(random, sorter, count);
    }
    check_segmented_sorts(gpu, sorter, jobs);
    cases += jobs.size();
  }
  return cases;
}

const bool registered =
    register_check(format::Operation::kSegmentedSort,
                   {.types = {"u32", "u64", "u32+u32", "u64+u32", "u32+u64", "u64+u64"},
                    .run = run,
                    .rare_types = {"u16+u32", "f32+u32/numpy/records"}});

}  // namespace
}  // namespace hotsort::tools
