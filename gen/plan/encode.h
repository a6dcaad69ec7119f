#pragma once

#include "gen/compile/reflect.h"
#include "gen/plan/builder.h"
#include "gen/plan/word_writer.h"

namespace hotsort::gen {

struct KernelSlot {
  uint32_t id;
  std::vector<PushMember> push;
};

// A finished plan as the runtime reads it, with the same steps in the same order. `slots` has an
// entry for each of its kernels. Arguments are matched to push members by name.
WordWriter encode_plan(const PlanBuilder& plan, const std::vector<KernelSlot>& slots,
                       uint32_t buffer_slots = 0);

}  // namespace hotsort::gen
