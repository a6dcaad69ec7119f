// A few equal rows, each of which takes the flat sort. They are repeats of the plan, and so share
// their barriers.
#pragma once

#include "gen/operations/segmented_request.h"
#include "gen/plan/by_count.h"

namespace hotsort::gen {

struct FlatRows {
  Value taken;
  Value at_every_count;  // Whether no smaller count needs the other methods' scratch either.
};

// `all_fit` says whether a workgroup holds a row, and `least_long_keys` is the fewest that none
// does.
FlatRows plan_flat_rows(const Target& target, PlanBuilder& plan, const SegmentedRequest& request,
                        const Value& all_fit, uint32_t least_long_keys, Alternatives& scratch);

}  // namespace hotsort::gen
