// The rank sort: one dispatch, in which each workgroup finds the places of a few elements. It
// cannot sort in place, so it is no algorithm of its own but a short cut that `auto` takes.
#pragma once

#include "gen/sort/request.h"

namespace hotsort::gen {

constexpr const char* kRankSection = "rank";

// Plans the rank sort for the counts that the config gives it, if `allowed`, which must imply that
// no array is sorted in place. Everything else gets the steps that `otherwise` adds.
void plan_rank_sort_or(const Target& target, PlanBuilder& plan, const SortRequest& request,
                       const Value& allowed, const std::function<void()>& otherwise);

}  // namespace hotsort::gen
