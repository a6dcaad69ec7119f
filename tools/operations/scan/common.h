// What the cases of scan, select, unique and gather share.
#pragma once

#include <algorithm>

#include "tools/harness/bench.h"
#include "tools/harness/check.h"

namespace hotsort::tools {

// The optional outputs of a total, which are the arrays "total" and "grid".
struct TotalOutputs {
  bool word = true;
  uint32_t workgroup_size = 0;  // 0 means no grid.

  void add_to(std::vector<Array>& arrays) const;
  void verify(const Placed& placed, uint32_t total) const;
  static TotalOutputs random(Random& random);
};

// Zeroed for an empty array, as a caller leaves out an optional one.
HotSortMemory memory_or_none(const Placed& placed, std::string_view name);

// An output with room for `capacity` elements, of which only the first `written` may change.
Array partly_written(std::string name, uint32_t width, uint64_t capacity, uint64_t written);

// None, or any count up to a little past the capacity, or a far larger one.
std::optional<uint32_t> random_device_count(Random& random, size_t capacity);

// Those next to powers of two, where tiles end, and random ones.
std::vector<size_t> counts_to_check(Random& random, const CheckEffort& effort);

// A suite of `hotsort check`, from random_case(random, type, count). Some calls have several cases.
template <auto random_case>
size_t check_random_cases(const Gpu& gpu, const ReadySorter& sorter, const CheckEffort& effort) {
  Random random(effort.seed);
  const std::vector<size_t> counts = counts_to_check(random, effort);
  for (size_t next = 0; next < counts.size();) {
    std::vector<decltype(random_case(random, sorter.spec.type, 0))> jobs;
    do {
      jobs.push_back(random_case(random, sorter.spec.type, counts[next++]));
    } while (next < counts.size() && random.one_in(4));
    check_cases(gpu, sorter, jobs);
  }
  return counts.size();
}

inline const std::vector<std::string> kEveryWidth = {"u32",     "u64",     "u32+u32",
                                                     "u64+u32", "u32+u64", "u64+u64"};

// Those of `--sizes`, or else the usual ones.
std::vector<uint64_t> sizes_to_time(const std::vector<uint64_t>& asked, bool is_software);

// A case that `hotsort bench` and `hotsort-cub` both time.
template <class C>
struct TimedCase {
  std::string name;  // What follows the type.
  std::function<C(const ElementType& type, uint64_t count)> make;
};

// Those that `--distributions` names, or else all.
template <class C>
std::vector<TimedCase<C>> chosen_cases(const std::vector<TimedCase<C>>& cases,
                                       const std::vector<std::string>& asked) {
  if (asked.empty() || asked == std::vector<std::string>{"all"}) return cases;
  std::vector<TimedCase<C>> chosen;
  std::vector<std::string> known;
  for (const TimedCase<C>& one : cases) {
    if (std::ranges::count(asked, known.emplace_back(one.name)) > 0) chosen.push_back(one);
  }
  if (chosen.empty()) throw Error("--distributions names none of ", join(known), ".");
  return chosen;
}

// A suite of `hotsort bench`.
template <class C>
void time_cases(Bench& bench, format::Operation operation, const std::vector<TimedCase<C>>& cases,
                bool refill = false) {
  const BenchFilters& filters = bench.filters();
  for (const ElementType& type : bench.types(operation, {"u32"})) {
    const std::vector<Contender> contenders = bench.contenders(type, operation);
    for (const TimedCase<C>& one : chosen_cases(cases, filters.distributions)) {
      for (const uint64_t size : sizes_to_time(filters.sizes, bench.gpu().is_software())) {
        bench.time(contenders, concat(type.name(), "/", one.name), size, one.make(type, size),
                   refill);
      }
    }
  }
}

}  // namespace hotsort::tools
