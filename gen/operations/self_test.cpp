#include "gen/operations/operations.h"
#include "gen/sort/tile_rank.h"

namespace hotsort::gen {

void plan_self_test(Target& target) {
  PlanBuilder& plan = target.add_plan(format::Operation::kSelfTest, "self-test", 0);
  // Two subgroups, so that their numbering is tested too, and two rows.
  const RadixTile tile{2 * target.device().lanes, 2};
  plan.dispatch(
      target.kernel("self_test/self_test.comp", "", tile.invocations, Ranking().macros(tile)), 1,
      {{"verdict", writes(plan.array(format::Input::kKeysOut, 4))}, {"seed", 1}});
}

}  // namespace hotsort::gen
