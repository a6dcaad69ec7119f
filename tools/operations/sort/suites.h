// The sorts that `hotsort bench` and the CUB comparison both time.
#pragma once

#include "tools/harness/bench.h"
#include "tools/operations/sort/load.h"

namespace hotsort::tools {

struct NamedLoad {
  std::string name;
  SortLoad load;
};

// Gives the types to time, from the usual ones.
using TypeChoice = std::function<std::vector<ElementType>(const std::vector<std::string>& usual)>;

// What the filters ask for. Without sizes, each type gets the powers of four from 2^10 to
// `max_count` whose arrays fit `max_bytes`.
std::vector<NamedLoad> chosen_sorts(const BenchFilters& filters, const TypeChoice& choose_types,
                                    uint64_t max_count, uint64_t max_bytes);

// What a renderer sorts each frame. docs/benchmarks.md lists it.
std::vector<NamedLoad> frame_sorts(const BenchFilters& filters);

}  // namespace hotsort::tools
