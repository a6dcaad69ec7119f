// Checks a plan against what its steps declare that they read and write. Neither lavapipe nor the
// validation layer notices a missing barrier between dispatches; only this does.
#pragma once

#include <string>

#include "gen/plan/builder.h"

namespace hotsort::test {

// Evaluates the plan as the runtime would, for `inputs` with every count next to a threshold, up to
// `max_count` or the plan's own limit. It fills in the addresses, both out of place and in place.
//
// Returns the first fault, or "": a hazard, an access outside its array, a write to an input, an
// address that cannot be loaded from, a grid past the least limits, a kernel below its first count,
// or a scratch size that shrinks or depends on an address.
std::string check_plan(const gen::PlanBuilder& plan, const format::Inputs& inputs,
                       uint64_t max_count = UINT64_MAX);

}  // namespace hotsort::test
