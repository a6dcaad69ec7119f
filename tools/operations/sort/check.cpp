#include <set>

#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "gen/support/progress.h"
#include "tools/harness/check.h"
#include "tools/harness/plans.h"
#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {
namespace {

// Both sides of each count at which the plan changes its steps: for a stable sort and a total
// order, in place and out of place.
std::set<size_t> edge_counts(const ReadySorter& sorter, uint32_t max_count) {
  std::set<size_t> counts = {0, 1, 2, 3, 33, 65, max_count};
  for (const bool by_value : {false, sorter.spec.type.value_bytes > 0}) {
    format::Inputs in_place;
    in_place[format::Input::kTiesByValue] = by_value;
    for (const format::Inputs& inputs : {in_place, out_of_place(in_place)}) {
      for (const uint64_t first : find_thresholds(sorter.plan(), inputs, max_count)) {
        counts.insert({first - 1, first});
      }
    }
  }
  std::erase_if(counts, [&](size_t count) { return count > max_count; });
  return counts;
}

// Every fourth call has several problems.
size_t random_problem_count(Random& random) { return random.one_in(4) ? 2 + random.below(4) : 1; }

size_t run(const Gpu& gpu, const ReadySorter& sorter, const CheckEffort& effort) {
  Random random(effort.seed);
  size_t cases = 0;
  const auto check = [&](const std::vector<SortCase>& jobs) {
    check_sorts(gpu, sorter, jobs);
    cases += jobs.size();
  };
  for (const size_t count : edge_counts(sorter, effort.max_count)) {
    SortCase job = random_sort_case(random, sorter, count);
    job.keys_in_place = job.values_in_place = false;
    check({job});
    // And with the keys, the values or both in place.
    job = random_sort_case(random, sorter, count);
    job.keys_in_place |= job.values.width == 0 || !job.values_in_place;
    check({job});
  }
  const size_t end = cases + effort.random_cases;
  while (cases < end) {
    std::vector<SortCase> jobs(random_problem_count(random));
    for (SortCase& job : jobs)
      job = random_sort_case(random, sorter, random_count(random, effort.max_count));
    check(jobs);
  }
  return cases;
}

const bool registered = register_check(
    format::Operation::kSort, {.types = {"u32", "u64", "u32+u32", "u64+u32", "u32+u64", "u64+u64"},
                               .run = run,
                               .rare_types = {"u16", "u16+u32", "u16+u64", "f64/numpy",
                                              "f32+u32/numpy/value-first", "u32+u32/records"}});

}  // namespace

CheckTally check_sorts_from_threads(const Gpu& gpu, const std::vector<ReadySorter>& sorters,
                                    const CheckEffort& effort, unsigned threads) {
  // Each call has a seed of its own, so that its sorts do not depend on which thread takes it.
  struct Call {
    uint64_t seed;
    size_t problems;
  };
  std::vector<Call> calls;
  Random seeds(effort.seed);
  for (size_t left = effort.random_cases; left > 0; left -= calls.back().problems)
    calls.push_back({seeds.bits(), std::min(left, random_problem_count(seeds))});

  Progress progress("Checking call", calls.size());
  std::mutex counting;
  CheckTally tally;
  parallel_for(calls.size(), threads, [&](size_t index) {
    const ReadySorter& sorter = sorters[index * sorters.size() / calls.size()];
    progress.advance(concat(sorter.spec.type.name(), " ", sorter.spec.algorithm));
    Random random(calls[index].seed);
    std::vector<SortCase> jobs(calls[index].problems);
    for (SortCase& job : jobs) {
      // The reference of the largest sorts takes most of the time, so they are made rarer.
      const size_t most = random.one_in(4) ? effort.max_count : effort.max_count / 32;
      job = random_sort_case(random, sorter, random_count(random, most));
    }
    try {
      check_sorts(gpu, sorter, jobs);
    } catch (const Error& error) {
      throw Error("Call ", index, ", to the ", sorter.spec.algorithm, " sorter of ",
                  sorter.target.config_name, ", failed: ", error.what());
    }
    const std::lock_guard lock(counting);
    for (const SortCase& job : jobs) {
      ++tally.sorts;
      tally.keys += job.live_count();
      tally.largest_count = std::max(tally.largest_count, job.live_count());
    }
  });
  return tally;
}

}  // namespace hotsort::tools
