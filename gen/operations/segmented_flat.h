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

// `all_fit` says whether a workgroup holds a row, and `ranks` whether the segments' own rank sort
// takes it. `least_long_keys` is the fewest that no workgroup holds.
FlatRows plan_flat_rows(const Target& target, PlanBuilder& plan, const SegmentedRequest& request,
                        const Value& all_fit, const Value& ranks, uint32_t least_long_keys,
                        Alternatives& scratch);

}  // namespace hotsort::gen
