// Gather's sweeps. scan_test.cpp has the rest of gather.
#include "tests/support/lavapipe.h"
#include "tests/support/plan_checker.h"
#include "tools/operations/gather/case.h"

namespace hotsort::test {
namespace {

using format::Input;
using format::Operation;

// Tiles of 192 words in a sweep, and of 32 units otherwise.
std::string with_sweeps(const std::string& base) {
  return concat(R"({"extends": ")", base, R"(", "device": {"multiprocessors": 3},
      "gather": {"invocations": 32, "rows": 1, "workgroups_per_multiprocessor": 1,
                 "sweep": {"words": 5, "window_bytes": 1024}}})");
}

// Each index is up to `reach` past its place. Some pass the end, and some by far.
GatherCase gather_within(uint32_t reach, uint32_t elements, uint32_t element_words) {
  const auto index = [&](size_t i) -> uint64_t {
    return i % 61 == 60 ? UINT32_MAX - i % 2 : (i / 64 + scramble(i) % reach) % (elements + 2);
  };
  return {.words = Column::generate(4, uint64_t{elements} * element_words, scramble),
          .element_words = element_words,
          .indices = Column::generate(4, 1001, index)};
}

void check_sweeps(const Rig& rig) {
  const ReadySorter sorter = rig.sorter("u32", Operation::kGather);
  // Too few for a sweep, a last window that is short, and the most windows.
  for (const uint32_t elements : {200, 700, 5003}) {
    for (const uint32_t element_words : {1, 2}) {
      std::vector<GatherCase> cases(5, gather_within(elements + 2, elements, element_words));
      cases[1] = gather_within(2, elements, element_words);
      cases[2].in_alignment = 4;
      cases[3].device_count = 10;
      cases[4].device_count = 900;
      EXPECT_EQ(error_of([&] { check_cases<GatherCase>(rig.gpu(), sorter, cases); }), "no error");
    }
  }
  rig.check(sorter, 5000, 20);
}

TEST(GatherSweeps, MatchTheReference) { check_sweeps(Rig(with_sweeps("generic/subgroup8"))); }

TEST(GatherSweeps, MatchItOnTheStrictDeviceWithBindings) {
  check_sweeps(Rig(with_sweeps("nvidia/hopper"), Rig::kStrictDevice, {.bindings = true}));
}

// One workgroup could take these tiles within lavapipe's loops, but not all their windows.
TEST(GatherSweeps, KeepWithinTheLimitOnLoops) {
  const Rig rig(R"({"extends": "generic/subgroup4", "device": {"multiprocessors": 1},
      "gather": {"invocations": 4, "workgroups_per_multiprocessor": 1,
                 "sweep": {"words": 2, "window_bytes": 16}}})");
  constexpr uint32_t kCount = 8000 * 8;
  const Column words = Column::generate(4, kCount, [](size_t i) { return scramble(i) % kCount; });
  EXPECT_NO_THROW(check_cases<GatherCase>(rig.gpu(), rig.sorter("u32", Operation::kGather),
                                          {{words, 1, words, kCount}}));
}

TEST(GatherSweeps, TakeManySmallElementsOfALargeInput) {
  const auto targets =
      gen::plan_targets({{gen::load_config("nvidia/hopper")}, {"u32"}, {"gather"}});
  const gen::PlanBuilder& plan = targets.front().plans.back();
  const auto workgroups = [&](uint64_t count, uint64_t input_count, uint64_t element_words) {
    format::Inputs inputs;
    inputs[Input::kCount] = count;
    inputs[Input::kInputCount] = input_count;
    inputs[Input::kElementWords] = element_words;
    EXPECT_EQ(check_plan(plan, inputs), "");
    return plan.graph().evaluate(inputs)[plan.steps().back().grid[0]];
  };
  // A tile has 2,048 words in a sweep, and 512 units otherwise.
  EXPECT_EQ(workgroups(1 << 20, 1 << 22, 1), 512);
  EXPECT_EQ(workgroups(1 << 20, 1 << 22, 2), 1024);
  EXPECT_EQ(workgroups(1 << 20, 1 << 22, 4), 2048);
  EXPECT_EQ(workgroups(1 << 20, 1 << 20, 1), 2048);
  EXPECT_EQ(workgroups(1 << 20, 1 << 26, 1), 2048);
}

TEST(GatherSweeps, CanBeTurnedOffByAConfigThatInheritsThem) {
  const auto sweep_words = [](const std::string& config) {
    const auto targets = gen::plan_targets({{gen::load_config(config)}, {"u32"}, {"gather"}});
    return targets.front().plans.back().kernels().back().macros.substitute("SWEEP_WORDS");
  };
  EXPECT_EQ(sweep_words("nvidia/hopper"), "16");
  EXPECT_EQ(sweep_words("nvidia/turing"), "0");
}

}  // namespace
}  // namespace hotsort::test
