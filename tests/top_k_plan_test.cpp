// Top-k's plans and settings. Nothing here is compiled.
#include <gmock/gmock.h>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/plan_checker.h"

namespace hotsort::test {
namespace {

using format::Input;
using format::Operation;
using testing::ElementsAre;
using testing::HasSubstr;

std::deque<gen::Target> plan(const std::string& config, const std::vector<std::string>& types,
                             const std::vector<std::string>& operations = {"top-k"}) {
  return gen::plan_targets({{test_config(config)}, types, operations});
}

format::Inputs inputs_for(uint64_t rows, uint64_t length, uint64_t k) {
  format::Inputs inputs;
  inputs[Input::kRowCount] = rows;
  inputs[Input::kCount] = length;
  inputs[Input::kK] = k;
  return inputs;
}

class TopKPlans : public testing::TestWithParam<std::string> {};

TEST_P(TopKPlans, HaveNoHazardsAndStayInBounds) {
  for (const gen::Target& target : plan(GetParam(), {"f16", "f32", "f64"})) {
    for (const gen::PlanBuilder& plan : target.plans) {
      if (plan.operation() == Operation::kSelfTest) continue;
      for (const auto& [rows, k] :
           {std::pair{1, 1}, {1, 2048}, {3, 300}, {1, 5'000'000}, {700, 50}, {70'000, 4000}}) {
        format::Inputs inputs = inputs_for(rows, 0, k);
        inputs[Input::kRowLengthsOnDevice] = rows % 2;
        inputs[Input::kNoKeyOutput] = k == 300;
        EXPECT_EQ(check_plan(plan, inputs, plan.max_count() / rows), "")
            << target.element.name() << " bits, " << rows << " rows, k " << k;
      }
    }
  }
}

TEST_P(TopKPlans, AskForScratchThatServesEverySmallerK) {
  const std::deque<gen::Target> targets = plan(GetParam(), {"f32"});
  const gen::PlanBuilder& plan = targets.front().plans[1];
  for (const uint64_t length : {100, 5000, 50'257, 1'000'000}) {
    uint64_t most = 0;
    for (uint64_t k = 1; k < 2 * length; k += k / 2 + 1) {
      const uint64_t bytes = plan.graph().evaluate(inputs_for(3, length, k))[plan.scratch_bytes()];
      EXPECT_GE(bytes, most) << length << " keys, k " << k;
      most = bytes;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Shipped, TopKPlans, testing::ValuesIn(gen::shipped_config_names()),
                         [](const auto& info) { return test_name(info.param); });

TEST(TopKOnHopper, NeedsAtMostAQuarterOfTheInputForScratch) {
  for (const gen::Target& target : plan("nvidia/hopper", {"f16", "f32", "f64"})) {
    const gen::PlanBuilder& plan = target.plans[1];
    for (const uint64_t rows : {1, 7, 1000}) {
      for (uint64_t length = 65'536; length <= plan.max_count() / rows; length += length / 3) {
        for (const uint64_t k : {1, 100, 2048}) {
          EXPECT_LE(plan.graph().evaluate(inputs_for(rows, length, k))[plan.scratch_bytes()],
                    rows * length * target.element.key_bytes() / 4);
        }
      }
    }
  }
}

TEST(TopKOnHopper, TakesNoMoreStepsAsKPassesAWorkgroup) {
  const std::deque<gen::Target> targets = plan("nvidia/hopper", {"f32"});
  const gen::PlanBuilder& plan = targets.front().plans[1];
  for (const uint64_t k : {1023, 1024, 1025, 2051}) {
    const std::vector<uint64_t> values = plan.graph().evaluate(inputs_for(1, 524'299, k));
    size_t dispatches = 0;
    for (const gen::PlanBuilder::Step& step : plan.steps()) {
      dispatches += step.kind == format::StepKind::kDispatch && values[step.guard] != 0;
    }
    EXPECT_EQ(dispatches, 2) << k;
  }
}

TEST(TopKOperations, IncludeImagesOnce) {
  const auto names = [](const std::string& type, const std::vector<std::string>& operations) {
    std::vector<std::string> all;
    const std::deque<gen::Target> targets = plan("generic/portable", {type}, operations);
    for (const gen::PlanBuilder& plan : targets.front().plans) {
      all.emplace_back(format::name_of(plan.operation()));
    }
    return join(all);
  };
  EXPECT_THAT(
      (std::vector{names("f16", {"top-k"}), names("f32", {"top-k-images", "top-k"}),
                   names("f32", {"top-k-images"}), names("f64", {"top-k", "top-k-images"})}),
      ElementsAre("self-test, top-k, top-k-images", "self-test, top-k, top-k-images",
                  "self-test, top-k-images", "self-test, top-k"));
  EXPECT_THAT(error_of([&] { names("f64", {"top-k-images"}); }), HasSubstr("only f32 and f16"));
}

TEST(TopKSettings, MustFitTheDevice) {
  const auto refusal = [](const std::string& shape) {
    return error_of([&] {
      plan(R"({"extends": "generic/portable", "top_k": {"32": {"select": [)" + shape + "]}}}",
           {"f32"});
    });
  };
  EXPECT_THAT(refusal(R"({"capacity": 2048})"), HasSubstr("a multiple of 32 from 32 to"));
  EXPECT_THAT(refusal(R"({"capacity": 100})"), HasSubstr("not 100"));
  EXPECT_THAT(refusal(R"({"digit_bits": 12})"), HasSubstr("leaves no room for a list"));
  EXPECT_THAT(refusal(R"({"invocations": 256})"), HasSubstr("to 128, not 256"));
}

}  // namespace
}  // namespace hotsort::test
