// `hotsort check`: each operation registers a suite, which compares it with a CPU reference.
#pragma once

#include <map>

#include "tools/harness/random.h"
#include "tools/harness/sorter_source.h"

namespace hotsort::tools {

struct CheckEffort {
  uint64_t seed = 1;
  uint32_t max_count = 0;     // Of one case.
  uint32_t random_cases = 0;  // Besides those that a suite always runs.
};

struct CheckSuite {
  // The element types to check when none is named: one for each width that the operation takes.
  std::vector<std::string> types;
  // Throws at the first wrong result. Returns the number of cases.
  size_t (*run)(const Gpu& gpu, const ReadySorter& sorter, const CheckEffort& effort);
  bool one_type_is_enough = false;  // Its kernels are the same for all.
  // Those that share their methods with one of `types`. Unless they are named, only `auto` runs.
  std::vector<std::string> rare_types = {};
};

// Suites add themselves before main.
inline std::map<format::Operation, CheckSuite>& check_suites() {
  static std::map<format::Operation, CheckSuite> suites;
  return suites;
}

inline bool register_check(format::Operation operation, CheckSuite suite) {
  return check_suites().emplace(operation, std::move(suite)).second;
}

struct CheckTally {
  size_t sorts = 0;
  uint64_t keys = 0;
  size_t largest_count = 0;
};

// Exactly `effort.random_cases` random sorts, spread over `sorters`. Each sorter in turn is shared
// by all the threads. Throws at the first wrong result.
CheckTally check_sorts_from_threads(const Gpu& gpu, const std::vector<ReadySorter>& sorters,
                                    const CheckEffort& effort, unsigned threads);

}  // namespace hotsort::tools
