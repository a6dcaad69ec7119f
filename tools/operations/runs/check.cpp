#include "tools/harness/check.h"
#include "tools/operations/runs/case.h"
#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {
namespace {

size_t run(const Gpu& gpu, const ReadySorter& sorter, const CheckEffort& effort) {
  Random random(effort.seed);
  std::vector<size_t> counts = {0, effort.max_count};
  for (size_t power = 2; power < effort.max_count && power <= 1 << 13; power *= 2) {
    counts.insert(counts.end(), {power - 1, power, power + 1});
  }
  for (uint32_t i = 0; i < effort.random_cases; ++i) {
    counts.push_back(random_count(random, effort.max_count));
  }
  for (size_t next = 0; next < counts.size();) {
    // Some calls have several problems.
    std::vector<RunTableCase> jobs;
    do {
      jobs.push_back(random_run_table_case(random, sorter.spec.type.key->bits, counts[next++]));
    } while (next < counts.size() && random.one_in(4));
    check_cases(gpu, sorter, jobs);
  }
  return counts.size();
}

const bool registered = register_check(format::Operation::kRunTable, {{"u32", "u64"}, run});

}  // namespace
}  // namespace hotsort::tools
