// How the partition sort splits counts beyond its tiers: radix passes over only the highest digits
// leave short runs, which are then sorted where they lie. docs/partition-sort.md gives the method.
#pragma once

#include "gen/sort/request.h"

namespace hotsort::gen {

// It is the plain radix sort where the config has no `partition.prefix`, where the request has too
// few digits to gain, and where the expected count is at most `small_count`.
void plan_prefix_sort(const Target& target, PlanBuilder& plan, const SortRequest& request,
                      Scratch& scratch, uint64_t small_count);

}  // namespace hotsort::gen
