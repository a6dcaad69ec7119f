#pragma once

#include "gen/sort/request.h"

namespace hotsort::gen {

// One dispatch that sorts a live count of up to `most_count`, out of place.
void plan_rank_up_to(const Target& target, PlanBuilder& plan, const SortRequest& request,
                     const Value& most_count);

}  // namespace hotsort::gen
