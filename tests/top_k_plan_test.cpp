// Top-k's plans and settings. Nothing here is compiled.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/plan_checker.h"
#include "tools/harness/random.h"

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

// Every plan of top-k for the three widths of keys.
void for_each_plan(const std::string& config,
                   const std::function<void(const gen::Target&, const gen::PlanBuilder&)>& body) {
  for (const gen::Target& target : plan(config, {"f16", "f32", "f64"})) {
    for (const gen::PlanBuilder& plan : target.plans) {
      SCOPED_TRACE(concat(plan.name(), ", ", target.element.name(), " bits"));
      if (plan.operation() != Operation::kSelfTest) body(target, plan);
    }
  }
}

struct Shape {
  uint64_t rows, length, k;
  bool unsorted;
};

std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  return out << shape.rows << " rows of " << shape.length << ", k " << shape.k
             << (shape.unsorted ? ", unsorted" : "");
}

struct Cost {
  uint64_t scratch_bytes = 0;
  uint32_t dispatches = 0;
};

Cost cost_of(const gen::PlanBuilder& plan, const Shape& shape) {
  format::Inputs inputs = inputs_for(shape.rows, shape.length, shape.k);
  inputs[Input::kUnsorted] = shape.unsorted;
  const std::vector<uint64_t> values = plan.graph().evaluate(inputs);
  Cost cost{values[plan.scratch_bytes()]};
  for (const gen::PlanBuilder::Step& step : plan.steps())
    cost.dispatches += step.kind == format::StepKind::kDispatch && values[step.guard] != 0;
  return cost;
}

// Half of the sizes lie next to a power of two, where plans change their ways.
uint64_t random_size(Random& random, uint64_t most) {
  const auto size =
      static_cast<uint64_t>(std::pow(static_cast<double>(most + 1), random.fraction()));
  return std::min(most, random.one_in(2) ? size : std::bit_floor(size) + random.below(2));
}

Shape random_shape(Random& random, uint64_t most_keys, uint64_t least_length_per_k) {
  const uint64_t length = std::max(random_size(random, most_keys), least_length_per_k);
  const uint64_t most_rows = most_keys / length, most_k = length / least_length_per_k;
  return {random.one_in(4) ? most_rows : random_size(random, most_rows), length,
          random.one_in(4) ? most_k : random_size(random, most_k), random.one_in(2)};
}

TEST_P(TopKPlans, HaveNoHazardsAndStayInBounds) {
  for_each_plan(GetParam(), [](const gen::Target&, const gen::PlanBuilder& plan) {
    for (const Shape& shape : {Shape{1, 0, 1},
                               {1, 0, 2048},
                               {3, 0, 300, true},
                               {1, 0, 5'000'000},
                               {700, 0, 50},
                               {70'000, 0, 4000},
                               {2, 0, 200'000}}) {
      format::Inputs inputs = inputs_for(shape.rows, 0, shape.k);
      inputs[Input::kUnsorted] = shape.unsorted;
      inputs[Input::kRowLengthsOnDevice] = shape.rows % 2;
      inputs[Input::kRowBeginsOnDevice] = shape.rows > 1;
      inputs[Input::kNoKeyOutput] = shape.k == 300;
      EXPECT_EQ(check_plan(plan, inputs, plan.max_count() / shape.rows), "") << shape;
    }
    for (const gen::PlanBuilder::Step& step : plan.steps())
      EXPECT_NE(step.kind, format::StepKind::kDispatchIndirect);
  });
}

TEST_P(TopKPlans, AskForLittleScratchThatServesEverySmallerRequest) {
  Random random(1);
  for_each_plan(GetParam(), [&](const gen::Target& target, const gen::PlanBuilder& plan) {
    const uint64_t key_bytes = target.element.key_bytes();
    for (int turn = 0; turn < 400; ++turn) {
      const Shape shape = random_shape(random, plan.max_count(), 4);
      const uint64_t input = shape.rows * shape.length * key_bytes;
      const uint64_t output = shape.rows * shape.k * (key_bytes + 4);
      ASSERT_LE(cost_of(plan, shape).scratch_bytes, input / 4 + 3 * output + (1 << 20)) << shape;
    }
    for (int turn = 0; turn < 200; ++turn) {
      const Shape shape = random_shape(random, plan.max_count(), 1);
      const uint64_t bytes = cost_of(plan, shape).scratch_bytes;
      for (uint64_t Shape::* size : {&Shape::rows, &Shape::length, &Shape::k}) {
        Shape smaller = shape;
        smaller.*size -= random_size(random, shape.*size);
        ASSERT_LE(cost_of(plan, smaller).scratch_bytes, bytes) << smaller << " and " << shape;
      }
    }
  });
}

TEST_P(TopKPlans, HaveNoCliffInK) {
  const std::deque<gen::Target> targets = plan(GetParam(), {"f32"});
  const gen::PlanBuilder& plan = targets.front().plans[1];
  for (const uint64_t length : {65'536, 524'299}) {
    for (const bool unsorted : {false, true}) {
      // The two are on either side of each power of two and each capacity.
      for (uint64_t k = 32; k <= 4096; k += 32) {
        const Shape shape{512, length, k + 1, unsorted};
        const Cost before = cost_of(plan, {512, length, k, unsorted}), after = cost_of(plan, shape);
        // Past a list, the winners and the keys that a sample keeps take about twice the output.
        const uint64_t winners = 5 * shape.rows * k * 4;
        EXPECT_LE(after.scratch_bytes, 2 * before.scratch_bytes + winners) << shape;
        EXPECT_LE(after.dispatches, unsorted ? 5 : 20) << shape;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Shipped, TopKPlans, testing::ValuesIn(gen::shipped_config_names()),
                         [](const auto& info) { return test_name(info.param); });

TEST(TopKOnHopper, TakesNoMoreStepsAsKPassesAWorkgroup) {
  const std::deque<gen::Target> targets = plan("nvidia/hopper", {"f32"});
  for (const uint64_t k : {1023, 1024, 1025, 1792})
    EXPECT_EQ(cost_of(targets.front().plans[1], {1, 524'299, k}).dispatches, 2) << k;
}

TEST(TopKOnHopper, MakesNoSortsForRowsThatAListHolds) {
  const std::deque<gen::Target> targets = plan("nvidia/hopper", {"f32"});
  const gen::PlanBuilder& plan = targets.front().plans[1];
  for (size_t slot = 0; slot < plan.kernels().size(); ++slot) {
    const gen::KernelSource& kernel = plan.kernels()[slot];
    EXPECT_TRUE(kernel.path.starts_with("top_k/") || plan.first_counts()[slot] > 1792)
        << kernel.name;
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
  EXPECT_THAT(
      error_of([] {
        plan(
            R"({"extends": "generic/portable", "top_k": {"32": {"compaction": {"narrow": {"digit_bits": 12}}}}})",
            {"f32"});
      }),
      HasSubstr("more than device.shared_bytes"));
}

}  // namespace
}  // namespace hotsort::test
