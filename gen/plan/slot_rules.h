#pragma once

#include "gen/compile/slots.h"
#include "gen/target.h"

namespace hotsort::gen {

// For one kernel of a finished plan of a target with bindings.
SlotRules slot_rules(const Target& target, const PlanBuilder& plan, uint32_t kernel);

}  // namespace hotsort::gen
