// The job queue's plans. Nothing here is compiled.
#include <gtest/gtest.h>

#include "gen/config/document.h"
#include "tests/support/lavapipe.h"
#include "tests/support/plan_checker.h"

namespace hotsort::test {
namespace {

using format::Input;

format::Inputs queue_of(uint64_t jobs, uint64_t round_sort_count) {
  format::Inputs inputs;
  inputs[Input::kJobCount] = jobs;
  inputs[Input::kEventCount] = jobs / 2;
  inputs[Input::kArgumentBytes] = 128;
  inputs[Input::kKindCount] = 3;
  inputs[Input::kRoundCount] = round_sort_count;
  return inputs;
}

TEST(JobPlans, HaveNoHazardsAndStayInBounds) {
  for (const std::string& name : gen::shipped_config_names()) {
    for (const gen::Target& target :
         gen::plan_targets({{test_config(name)}, {"u32", "u64+u32"}, {"jobs"}})) {
      const gen::PlanBuilder& plan = target.plans[1];
      for (const uint64_t jobs : {1, 1 << 20}) {
        format::Inputs inputs = queue_of(jobs, plan.max_count());
        inputs[Input::kTiesByValue] = jobs == 1 && target.element.value_bytes > 0;
        EXPECT_EQ(check_plan(plan, inputs), "") << name << ", " << jobs << " jobs";
        inputs[Input::kReset] = 1;
        EXPECT_EQ(check_plan(plan, inputs), "") << name << ", the reset";
      }
    }
  }
}

}  // namespace
}  // namespace hotsort::test
