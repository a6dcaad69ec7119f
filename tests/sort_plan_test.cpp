// Every sort plan of every shipped config, through the plan checker. Nothing here is compiled.
#include <gmock/gmock.h>

#include <functional>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/plan_checker.h"

namespace hotsort::test {
namespace {

using format::Input;
using testing::HasSubstr;
using Request = std::vector<std::pair<Input, uint64_t>>;

const std::vector<Request> kRequests = {
    {},
    {{Input::kNoScratch, 1}},
    {{Input::kSlabOrder, 1}, {Input::kDescending, 1}},
    {{Input::kCountOnDevice, 1}},
    {{Input::kCountOnDevice, 1}, {Input::kTypicalCount, 5000}, {Input::kTiesByValue, 1}},
    {{Input::kTiesByValue, 1}, {Input::kUnusedValueBits, 9}},
    {{Input::kTiesByValue, 1}, {Input::kIgnoredHighBits, 20}},
    {{Input::kIgnoredLowBits, 3}, {Input::kIgnoredHighBits, 12}},
    {{Input::kIgnoredLowBits, 32}},
    {{Input::kRecords, 1}, {Input::kNumpyOrder, 1}, {Input::kSlabOrder, 1}},
    {{Input::kArgsort, 1}, {Input::kIgnoredLowBits, 8}},
    {{Input::kArgsort, 1}, {Input::kNoKeyOutput, 1}},
    {{Input::kArgsort, 1},
     {Input::kNoKeyOutput, 1},
     {Input::kIgnoredLowBits, 8},
     {Input::kSlabOrder, 1}},
};

class SortPlans : public testing::TestWithParam<std::string> {
 protected:
  using Check = std::function<void(const gen::Target&, const gen::PlanBuilder&, format::Inputs)>;

  static void for_each_plan_and_request(const Check& check) {
    const gen::Order order{{gen::load_config(GetParam())},
                           {"u32", "u64", "u32+u32", "u64+u32", "u32+u64", "u64+u64", "u16+u32"}};
    for (const gen::Target& target : gen::plan_targets(order)) {
      for (const gen::PlanBuilder& plan : target.plans) {
        if (plan.operation() != format::Operation::kSort) continue;
        for (size_t index = 0; index < kRequests.size(); ++index) {
          SCOPED_TRACE(concat(target.element.name(), " bits, ", plan.name(), ", request ", index));
          format::Inputs inputs;
          for (const auto& [input, value] : kRequests[index]) {
            inputs[input] = std::min(value, plan.input_limits()[static_cast<size_t>(input)]);
          }
          uint64_t& high = inputs[Input::kIgnoredHighBits];
          high = std::min(high, target.element.key_bits - inputs[Input::kIgnoredLowBits]);
          check(target, plan, inputs);
        }
      }
    }
  }
};

TEST_P(SortPlans, HaveNoHazardsAndStayInBounds) {
  for_each_plan_and_request([](const auto&, const auto& plan, const format::Inputs& inputs) {
    // Whole slabs must stay under 4 GiB too.
    const uint64_t most =
        (plan.max_count() >> inputs[Input::kRecords]) - (inputs[Input::kSlabOrder] ? 4096 : 0);
    EXPECT_EQ(check_plan(plan, inputs, most), "");
  });
}

TEST_P(SortPlans, KeepToTheScratchBudget) {
  for_each_plan_and_request([](const auto& target, const auto& plan, format::Inputs inputs) {
    const uint64_t bytes_each =
        target.element.words() * 5 + inputs[Input::kNoKeyOutput] * target.element.key_bytes();
    for (uint64_t count = 1; count < plan.max_count(); count += count / 4 + 1) {
      inputs[Input::kCount] = count;
      ASSERT_LE(plan.graph().evaluate(inputs)[plan.scratch_bytes()], count * bytes_each + (4 << 20))
          << count;
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Shipped, SortPlans, testing::ValuesIn(gen::shipped_config_names()),
                         [](const auto& info) { return test_name(info.param); });

class PlanChecker : public testing::Test {
 protected:
  std::deque<gen::Target> targets_ =
      gen::plan_targets({{gen::load_config("nvidia/hopper")}, {"u32"}, {"sort"}, {"bitonic"}});
  gen::PlanBuilder& plan_ = targets_.front().plans.back();
};

TEST_F(PlanChecker, CatchesEachRemovedBarrier) {
  format::Inputs inputs;
  inputs[Input::kSlabOrder] = 1;
  const uint64_t most = plan_.max_count() - 4096;
  ASSERT_EQ(check_plan(plan_, inputs, most), "");
  const std::vector<gen::PlanBuilder::Step> steps = plan_.steps();
  size_t removed = 0;
  for (size_t index = 0; index < steps.size(); ++index) {
    if (steps[index].kind != format::StepKind::kBarrier) continue;
    plan_.steps() = steps;
    plan_.steps().erase(plan_.steps().begin() + static_cast<ptrdiff_t>(index));
    EXPECT_THAT(check_plan(plan_, inputs, most), HasSubstr("no barrier between"))
        << "step " << index;
    ++removed;
  }
  EXPECT_GT(removed, 30);
}

std::string check_one_step(const std::function<void(gen::PlanBuilder&, const gen::Array&)>& add) {
  gen::PlanBuilder plan(format::Operation::kSort, "test", 1000);
  plan.when(plan.count() > 0, [&] { add(plan, plan.array(Input::kKeysIn, plan.count() * 4)); });
  plan.finish();
  return check_plan(plan, {});
}

TEST(PlanCheckerFaults, LieOnlyWithinOneShareOfAnArray) {
  const auto write_twice = [](uint32_t first, uint32_t second) {
    return check_one_step([&](gen::PlanBuilder& plan, const gen::Array&) {
      const gen::Array keys = plan.array(Input::kKeysOut, plan.count() * 4);
      for (const uint32_t share : {first, second})
        plan.dispatch({"kernel"}, 1, {{"keys", gen::Access{keys, true, share}}});
    });
  };
  EXPECT_EQ(write_twice(1, 2), "");
  EXPECT_THAT(write_twice(2, 2), HasSubstr("no barrier between"));
  EXPECT_THAT(write_twice(0, 2), HasSubstr("no barrier between"));
}

TEST(AutoPlan, TakesOnlyTheBitonicTiersOfItsBandForSortsWithNoScratch) {
  const gen::Config config = gen::config_from_text(R"({"extends": "generic/subgroup8",
      "bitonic": {"32": {"blocks": [{"up_to": 900, "rows": 2, "slabs": 2}, {"rows": 8, "slabs": 4}]}},
      "auto": {"32": [{"up_to": 900, "algorithm": "bitonic"}, {"algorithm": "radix"}]}})");
  const std::deque<gen::Target> targets = gen::plan_targets({{config}, {"u32"}, {"sort"}});
  format::Inputs inputs;
  inputs[Input::kNoScratch] = 1;
  std::map<std::string, std::vector<std::string>> kernels;
  for (const gen::PlanBuilder& plan : targets.front().plans) {
    for (const gen::KernelSource& kernel : plan.kernels())
      kernels[plan.name()].push_back(kernel.name);
    if (plan.name() == "auto") {
      EXPECT_EQ(check_plan(plan, inputs), "");
    }
  }
  EXPECT_THAT(kernels["auto"], testing::Contains("block_sort 8x2x2"));
  EXPECT_THAT(kernels["auto"], testing::Not(testing::Contains("block_sort 8x8x4")));
  EXPECT_THAT(kernels["bitonic"], testing::Contains("block_sort 8x8x4"));
}

TEST(PlanCheckerFaults, AreEachCaught) {
  const gen::KernelSource kernel{"kernel"};
  EXPECT_THAT(check_one_step([&](gen::PlanBuilder& plan, const gen::Array& keys) {
                plan.dispatch(kernel, 1, {{"keys", reads(keys.part(4, keys.bytes))}});
              }),
              HasSubstr("outside the arrays that it may read"));
  EXPECT_THAT(check_one_step([&](gen::PlanBuilder& plan, const gen::Array& keys) {
                plan.dispatch(kernel, 1, {{"keys", writes(keys)}});
              }),
              HasSubstr("outside the arrays that it may write"));
  EXPECT_THAT(check_one_step([&](gen::PlanBuilder& plan, const gen::Array&) {
                plan.dispatch(kernel, plan.count() << 30, {});
              }),
              HasSubstr("too large a grid"));
  EXPECT_THAT(check_one_step([&](gen::PlanBuilder& plan, const gen::Array& keys) {
                plan.dispatch(kernel, 1, {{"keys", reads(keys.part(keys.bytes - 2, 0))}});
              }),
              HasSubstr("points at less than a word"));
  gen::PlanBuilder bare(format::Operation::kSort, "test", 0);
  bare.dispatch(kernel, 1, {{"keys", gen::reads({0, 0})}});
  bare.finish();
  EXPECT_THAT(check_plan(bare, {}), HasSubstr("no array can stand in"));
  EXPECT_THAT(check_one_step([&](gen::PlanBuilder& plan, const gen::Array&) {
                plan.set_scratch_bytes(1000 - plan.count());
              }),
              HasSubstr("shrinks"));
  EXPECT_THAT(check_one_step([&](gen::PlanBuilder& plan, const gen::Array&) {
                gen::Scratch scratch = plan.scratch();
                const gen::Array grid = scratch.take(12);
                plan.set_scratch_bytes(scratch.bytes());
                plan.dispatch(kernel, 1, {{"grid", writes(grid)}});
                plan.barrier();
                plan.dispatch_indirect({"reader", "reader"}, grid, {});
              }),
              HasSubstr("no barrier between kernel: grid and reader: the grid"));
}

}  // namespace
}  // namespace hotsort::test
