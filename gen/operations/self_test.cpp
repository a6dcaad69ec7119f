#include "gen/operations/operations.h"

namespace hotsort::gen {

void plan_self_test(Target& target) {
  PlanBuilder& plan = target.add_plan(format::Operation::kSelfTest, "self-test", 0);
  // Two subgroups, so that their numbering is tested too.
  const uint32_t invocations = std::min(2 * target.device().lanes, target.device().max_invocations);
  plan.dispatch(target.kernel("self_test/self_test.comp", "", invocations), 1,
                {{"verdict", writes(plan.array(format::Input::kKeysOut, 4))}});
}

}  // namespace hotsort::gen
