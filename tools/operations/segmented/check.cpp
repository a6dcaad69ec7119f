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

size_t run(const Gpu& gpu, const ReadySorter& sorter, const CheckEffort& effort) {
  constexpr size_t kCasesOfEveryClass = 6;
  Random random(effort.seed);
  const ElementType& width = sorter.spec.type;
  size_t cases = 0;
  for (; cases < kCasesOfEveryClass; ++cases) {
    check_segmented_sorts(gpu, sorter, {job_of_every_class(random, width, effort.max_count)});
  }
  // Every fourth call has several problems. Half of the counts are large, to have room for long
  // segments.
  while (cases < kCasesOfEveryClass + effort.random_cases) {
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
