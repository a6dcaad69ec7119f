// Bands of sort algorithms, as configs state them and as other planners call them.
#include "gen/sort/bands.h"

#include <gmock/gmock.h>

#include "gen/operations/operations.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/plan_checker.h"
#include "tools/harness/random.h"
#include "tools/operations/sort/case.h"

namespace hotsort::test {
namespace {

using format::Input;
using testing::HasSubstr;

const char* const kEveryAlgorithm =
    R"({"extends": "generic/subgroup8", "rank": {"64": {"up_to": 0}}, "auto": {"64": [
    {"algorithm": "bitonic", "up_to": 100}, {"algorithm": "rank", "up_to": 500},
    {"algorithm": "sample", "up_to": 9000}, {"algorithm": "radix", "up_to": 12000},
    {"algorithm": "prefix"}]}, "partition": {"prefix": {}, "64": [{"up_to": 3000}]}})";

TEST(Bands, GiveEachCountToTheFirstAlgorithmThatServesIt) {
  const std::deque<gen::Target> targets =
      gen::plan_targets({{test_config(kEveryAlgorithm)}, {"u64"}});
  const gen::PlanBuilder& plan =
      *std::ranges::find(targets.front().plans, "auto", &gen::PlanBuilder::name);
  const auto first_template = [&](uint64_t count, bool in_place) {
    format::Inputs inputs;
    inputs[Input::kCount] = count;
    inputs[Input::kAlone] = 1;
    inputs[Input::kKeysOut] = in_place ? 0 : 1 << 30;
    const std::vector<uint64_t> values = plan.graph().evaluate(inputs);
    for (const gen::PlanBuilder::Step& step : plan.steps()) {
      if (values[step.guard] != 0 && step.kernel != gen::PlanBuilder::kNone)
        return plan.kernels()[step.kernel].path;
    }
    throw Error("Nothing runs.");
  };
  EXPECT_THAT(first_template(100, false), HasSubstr("bitonic/"));
  EXPECT_THAT(first_template(101, false), HasSubstr("rank/"));
  EXPECT_THAT(first_template(101, true), HasSubstr("sample/"));
  EXPECT_THAT(first_template(3000, false), HasSubstr("sample/"));
  EXPECT_THAT(first_template(3001, false), HasSubstr("radix/clear"));
  EXPECT_THAT(first_template(12001, false), HasSubstr("radix/sample_runs"));
  format::Inputs alone;
  alone[Input::kAlone] = 1;
  EXPECT_EQ(check_plan(plan, alone), "");
}

// A sort by the low half of the key into scratch, and one by the high half from there.
void plan_in_halves(gen::Target& target) {
  gen::PlanBuilder& plan = target.add_plan(format::Operation::kSort, "auto", 1 << 20);
  const gen::SortRequest asked = gen::read_sort_request(plan, target.element);
  gen::Scratch scratch = plan.scratch();
  const gen::Elements between = gen::take_elements(scratch, target.element, asked.count);
  const std::vector<gen::Band> bands = gen::auto_bands(target);
  gen::plan_bands(target, plan,
                  {target.element, asked.count, asked.in, between, {}, {.ignored_high_bits = 16}},
                  scratch, bands);
  plan.barrier();
  gen::plan_bands(target, plan,
                  {target.element, asked.count, between, asked.out, {}, {.ignored_low_bits = 16}},
                  scratch, bands);
  plan.set_scratch_bytes(scratch.bytes());
}

TEST(Bands, SortAnotherPlannersScratchArrays) {
  std::deque<gen::Target> targets;
  gen::Target& target = targets.emplace_back(gen::Target{test_config(kEveryAlgorithm), {32, 4}});
  gen::plan_self_test(target);
  plan_in_halves(target);
  for (gen::PlanBuilder& plan : target.plans) plan.finish();
  EXPECT_EQ(check_plan(target.plans.back(), {}), "");

  const Rig rig(kEveryAlgorithm, Rig::kStrictDevice);
  const ReadySorter sorter = SorterSource::from_bundle(gen::build_bundle(targets))
                                 .make(rig.gpu(), {ElementType::parse("u32+u32")});
  const auto key = [](size_t i) { return scramble(i) & 0xF00F00FF; };
  for (const size_t count : {77, 2000, 5000}) {
    check_sorts(rig.gpu(), sorter,
                {{HOTSORT_KEY_U32, Column::generate(4, count, key),
                  Column::generate(4, count, std::identity())}});
  }
}

TEST(LoopIterations, AreLavapipesWhereThatRunsTheTarget) {
  const auto limit = [](const std::string& config, const std::string& device) {
    return test_config(concat(R"({"extends": ")", config, R"(", "device": {)", device, "}}"))
        .device.loop_iterations;
  };
  EXPECT_EQ(limit("intel/xe", ""), 65535);
  EXPECT_EQ(limit("nvidia/hopper", ""), UINT32_MAX);
  EXPECT_EQ(limit("nvidia/hopper", R"("subgroups": "emulated")"), 65535);
  EXPECT_EQ(limit("nvidia/hopper", R"("loop_iterations": 100000)"), 100000);
}

TEST(LoopIterations, KeepATargetThatRaisesThemFromLavapipeAlone) {
  const char* config = R"({"extends": "generic/subgroup8", "device": {"loop_iterations": 65536}})";
  EXPECT_THAT(error_of([&] { Rig(config).sorter("u32", "bitonic"); }),
              HasSubstr("after which lavapipe leaves loops"));
  const Rig rig(config, Rig::kStrictDevice);
  const ReadySorter sorter = rig.sorter("u32", "bitonic");
  EXPECT_EQ(sorter.target.features & format::kLongLoops, 0);
  check_sorts(rig.gpu(), sorter, {{HOTSORT_KEY_U32, Column::generate(4, 99, scramble)}});
}

}  // namespace
}  // namespace hotsort::test
