#include <set>

#include "tools/check/check.h"
#include "tools/host/plans.h"
#include "tools/sort/random_jobs.h"
#include "tools/sort/sort_run.h"

namespace hotsort::tools {
namespace {

// Both sides of each count at which the plan changes its steps, for a stable sort and a total
// order.
std::set<size_t> edge_counts(const ReadySorter& sorter, uint32_t max_count) {
  std::set<size_t> counts = {0, 1, 2, 3, 33, 65, max_count};
  for (const bool by_value : {false, sorter.spec.type.value_bytes > 0}) {
    format::Inputs inputs;
    inputs[format::Input::kTiesByValue] = by_value;
    for (const uint64_t first : find_thresholds(sorter.plan(), inputs, max_count)) {
      counts.insert({first - 1, first});
    }
  }
  std::erase_if(counts, [&](size_t count) { return count > max_count; });
  return counts;
}

size_t run(const Gpu& gpu, const ReadySorter& sorter, const CheckEffort& effort) {
  Random random(effort.seed);
  size_t cases = 0;
  const auto check = [&](const std::vector<size_t>& counts) {
    std::vector<SortJob> jobs;
    jobs.reserve(counts.size());
    for (const size_t count : counts) jobs.push_back(random_job(random, sorter, count));
    check_sorts(gpu, sorter, jobs);
    cases += jobs.size();
  };
  for (const size_t count : edge_counts(sorter, effort.max_count)) {
    check({count});
    check({count});
  }
  // Every fourth call has several problems.
  const size_t end = cases + effort.random_cases;
  while (cases < end) {
    std::vector<size_t> counts(random.one_in(4) ? 2 + random.below(4) : 1);
    for (size_t& count : counts) count = random_count(random, effort.max_count);
    check(counts);
  }
  return cases;
}

const bool registered = register_check(
    format::Operation::kSort, {{"u32", "u64", "u32+u32", "u64+u32", "u32+u64", "u64+u64"}, run});

}  // namespace
}  // namespace hotsort::tools
