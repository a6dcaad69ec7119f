// The sort algorithms. All give the same bits for the same request.
#pragma once

#include <span>

#include "gen/sort/request.h"

namespace hotsort::gen {

struct SortAlgorithm {
  const char* name;

  // The largest count for which it serves `request`, whose own count it must not read. Null means
  // that it serves every request.
  Value (*max_count)(const Target& target, const SortRequest& request);

  // Adds the steps for a count of at least 1, with a barrier between any two that need one, and
  // takes what it needs from `scratch`. What it takes must not shrink as the count grows.
  void (*plan)(const Target& target, PlanBuilder& plan, const SortRequest& request,
               Scratch& scratch);
};

extern const SortAlgorithm kBitonicSort;
extern const SortAlgorithm kRadixSort;
extern const SortAlgorithm kPartitionSort;

std::span<const SortAlgorithm* const> sort_algorithms();

}  // namespace hotsort::gen
