// The radix sort's plans and settings. Nothing here is compiled.
#include <gmock/gmock.h>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/plan_checker.h"

namespace hotsort::test {
namespace {

using format::Input;
using testing::HasSubstr;

std::deque<gen::Target> radix_targets(const std::string& config,
                                      const std::vector<std::string>& types) {
  return gen::plan_targets({{test_config(config)}, types, {"sort"}, {"radix"}});
}

std::string with_tiers(const std::string& form) {
  return concat(R"({"extends": "generic/subgroup16", "radix": {"form": ")", form, R"(", "64": {
    "one_tile": [{"rows": 2}, {"rows": 16}],
    "tiles": [{"up_to": 20000, "rows": 2}, {"up_to": 900000, "rows": 4}, {"rows": 16}]}}})");
}

// The kernels of the live steps, and the scratch size.
struct Steps {
  std::vector<std::string> kernels;
  uint64_t scratch_bytes;

  Steps(const gen::PlanBuilder& plan, format::Inputs inputs, uint64_t count) {
    inputs[Input::kCount] = count;
    inputs[Input::kKeysOut] = inputs[Input::kValuesOut] = 1 << 20;
    const std::vector<uint64_t> values = plan.graph().evaluate(inputs);
    scratch_bytes = values[plan.scratch_bytes()];
    for (const gen::PlanBuilder::Step& step : plan.steps()) {
      if (step.kernel == gen::PlanBuilder::kNone || values[step.guard] == 0) continue;
      kernels.push_back(plan.kernels()[step.kernel].name);
    }
  }
};

class RadixPlans : public testing::TestWithParam<std::string> {
 protected:
  std::deque<gen::Target> targets_ = radix_targets(with_tiers(GetParam()), {"u32+u32"});
  gen::PlanBuilder& plan_ = targets_.front().plans.back();
};

TEST_P(RadixPlans, HaveNoHazardsWhicheverTileTheTypicalCountPicks) {
  for (const uint64_t typical : {0, 100, 20001, 900001}) {
    format::Inputs inputs;
    inputs[Input::kCountOnDevice] = 1;
    inputs[Input::kTypicalCount] = typical;
    inputs[Input::kIgnoredHighBits] = 9;
    inputs[Input::kTiesByValue] = 1;
    EXPECT_EQ(check_plan(plan_, inputs), "") << typical;
    inputs[Input::kTiesByValue] = 0;
    inputs[Input::kArgsort] = inputs[Input::kNoKeyOutput] = 1;
    EXPECT_EQ(check_plan(plan_, inputs), "") << typical;
  }
}

TEST_P(RadixPlans, SortOneTileInOneDispatchWithNoScratch) {
  const Steps small(plan_, {}, 256), full(plan_, {}, 2048), beyond(plan_, {}, 2049);
  EXPECT_THAT(small.kernels, testing::ElementsAre("one_tile 128x2"));
  EXPECT_THAT(full.kernels, testing::ElementsAre("one_tile 128x16"));
  EXPECT_EQ(full.scratch_bytes, 0);
  EXPECT_GT(beyond.scratch_bytes, 2049 * 8);
}

TEST_P(RadixPlans, TakeAPassForEachDigitThatIsAskedFor) {
  const size_t steps_each = GetParam() == "look_back" ? 1 : 3;
  format::Inputs inputs;
  inputs[Input::kIgnoredLowBits] = 3;
  inputs[Input::kIgnoredHighBits] = 13;
  EXPECT_EQ(Steps(plan_, inputs, 100000).kernels.size(), 2 + 2 * steps_each);
  inputs[Input::kTiesByValue] = 1;
  inputs[Input::kUnusedValueBits] = 12;
  EXPECT_EQ(Steps(plan_, inputs, 100000).kernels.size(), 2 + 5 * steps_each);
}

INSTANTIATE_TEST_SUITE_P(Forms, RadixPlans, testing::Values("look_back", "count_scan_scatter"),
                         [](const auto& info) { return info.param; });

TEST(RadixShippedConfigs, KeepScratchSmallAndLookBackOnlyWithForwardProgress) {
  for (const std::string& config : gen::shipped_config_names()) {
    for (const gen::Target& target : radix_targets(config, {"u32", "u64", "u32+u32", "u64+u64"})) {
      const gen::PlanBuilder& plan = target.plans.back();
      for (uint64_t count = 1; count < plan.max_count(); count += count / 2 + 1) {
        EXPECT_LE(Steps(plan, {}, count).scratch_bytes,
                  count * target.element.words() * 5 + (1 << 20))
            << config << ", " << target.element.name() << " bits, count " << count;
      }
      if (target.device().forward_progress) continue;
      EXPECT_THAT(Steps(plan, {}, 1 << 20).kernels.back(), HasSubstr("scatter")) << config;
    }
  }
}

TEST(RadixSettings, AreRefusedWithTheirLegalRange) {
  const auto refusal = [](const std::string& section) {
    return error_of([&] {
      radix_targets(concat(R"({"extends": "generic/subgroup4", "radix": {"32": )", section, "}}"),
                    {"u32"});
    });
  };
  EXPECT_THAT(refusal(R"({"tiles": [{"invocations": 128}]})"),
              HasSubstr("invocations: must be from 4 to 52 for the counters to fit"));
  EXPECT_THAT(refusal(R"({"tiles": [{"rows": 2}]})"),
              HasSubstr("rows: must be from 8 to 64 with 32 invocations, not 2"));
  EXPECT_THAT(refusal(R"({"tiles": [{"up_to": 9}, {"up_to": 9}, {}]})"),
              HasSubstr("must be above the tile before it, 9"));
  EXPECT_THAT(refusal(R"({"tiles": [{"up_to": 9}]})"), HasSubstr("leave this out"));
  EXPECT_THAT(refusal(R"({"one_tile": [{"rows": 9}, {"rows": 8}]})"),
              HasSubstr("must hold more than the 288 elements"));
  EXPECT_THAT(error_of([] {
                radix_targets(R"({"extends": "generic/portable", "radix": {"digit_bits": 10}})",
                              {"u64"});
              }),
              HasSubstr("digits of 10 bits need 32768 bytes of shared memory"));
  EXPECT_THAT(refusal(R"({"survey": {"invocations": 8}})"), HasSubstr("from 32 to 128, not 8"));
}

}  // namespace
}  // namespace hotsort::test
