// Where the number of multiprocessors comes from, and that plans and sorts hold for any.
#include <gmock/gmock.h>

#include <algorithm>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "runtime/vulkan/physical_device.h"
#include "tests/support/lavapipe.h"
#include "tests/support/mock_vulkan.h"
#include "tests/support/plan_checker.h"
#include "tests/support/small_segments.h"

namespace hotsort::test {
namespace {

using format::Input;
using format::Operation;
using Extensions = std::map<std::string, uint32_t>;

constexpr const char* kNvidia = "VK_NV_shader_sm_builtins";
constexpr const char* kAmdActive = "VK_AMD_shader_core_properties2";
constexpr const char* kAmd = "VK_AMD_shader_core_properties";
constexpr const char* kArm = "VK_ARM_shader_core_builtins";

TEST(Multiprocessors, ComeFromEachExtension) {
  const auto found = [](const Extensions& extensions, uint32_t arm_version = 2) {
    MockVulkan vulkan({.multiprocessors = extensions, .arm_cores_version = arm_version});
    runtime::PhysicalDevice device;
    EXPECT_EQ(device.query({}, vulkan.target_info(""), nullptr), HOTSORT_SUCCESS);
    return concat(device.abilities.multiprocessors, " ", device.abilities.multiprocessors_source);
  };
  EXPECT_EQ(found({}), "0 ");
  for (const char* extension : {kNvidia, kAmdActive, kAmd, kArm}) {
    EXPECT_EQ(found({{extension, 40}}), concat("40 ", extension));
    EXPECT_EQ(found({{extension, 4000}}), concat("1024 ", extension));
    EXPECT_EQ(found({{extension, 0}}), "0 ");
  }
  EXPECT_EQ(found({{kAmd, 64}, {kAmdActive, 60}}), concat("60 ", kAmdActive));
  EXPECT_EQ(found({{kArm, 10}}, 1), "0 ");
}

// Without look-back, the scratch has a row for each workgroup.
TEST(Multiprocessors, AreTheDriversThenTheAppsThenTheConfigs) {
  const auto scratch = [](uint32_t drivers, uint32_t apps, uint32_t configs,
                          uint32_t info_size = sizeof(HotSortSorterInfo)) {
    gen::Config config = gen::load_config("generic/subgroup8");
    config.device.multiprocessors = configs;
    const std::string bundle = make_bundle({{config}, {"u32"}, {"sort"}, {"radix"}});
    MockVulkan vulkan;
    if (drivers > 0) vulkan.device.multiprocessors[kNvidia] = drivers;
    const HotSortTargetInfo target_info = vulkan.target_info(bundle);
    HotSortSorterInfo info = vulkan.sorter_info(target_info);
    info.multiprocessors = apps;
    info.size = info_size;
    Sorter sorter;
    EXPECT_EQ(sorter.create(info), HOTSORT_SUCCESS);
    const HotSortSort sort{.size = sizeof sort, .count = 1 << 20};
    VkDeviceSize bytes = 0;
    EXPECT_EQ(hotsort_sort_scratch_bytes(sorter.get(), &sort, &bytes), HOTSORT_SUCCESS);
    return bytes;
  };
  const VkDeviceSize three = scratch(0, 0, 3), most = scratch(0, 0, 1024);
  ASSERT_LT(three, most);
  EXPECT_EQ(scratch(3, 1024, 1024), three);
  EXPECT_EQ(scratch(0, 3, 1024), three);
  EXPECT_EQ(scratch(0, UINT32_MAX, 3), most);
  EXPECT_EQ(scratch(0, 1024, 3, offsetof(HotSortSorterInfo, multiprocessors)), three);
}

TEST(Multiprocessors, MoveTheEndOfTheRankSortsBand) {
  auto targets = gen::plan_targets({{gen::load_config("nvidia/turing")}, {"u32"}, {"sort"}});
  // Of the rank sort, or 0 if another runs.
  const auto slices = [&](uint64_t multiprocessors, uint64_t count) -> uint64_t {
    const auto& plan = *std::ranges::find(targets.front().plans, "auto", &gen::PlanBuilder::name);
    format::Inputs inputs;
    inputs[Input::kMultiprocessors] = multiprocessors;
    inputs[Input::kCount] = count;
    inputs[Input::kAlone] = 1;
    inputs[Input::kKeysOut] = 1 << 30;
    const std::vector<uint64_t> values = plan.graph().evaluate(inputs);
    for (const gen::PlanBuilder::Step& step : plan.steps()) {
      if (values[step.guard] != 0 && step.kernel != gen::PlanBuilder::kNone &&
          plan.kernels()[step.kernel].name.starts_with("rank_sort")) {
        return values[step.grid[0]];
      }
    }
    return 0;
  };
  EXPECT_EQ(slices(8, 2040), 8);
  EXPECT_EQ(slices(8, 2041), 0);
  EXPECT_EQ(slices(0, 17408), 69);
  EXPECT_EQ(slices(68, 17408), 69);
  EXPECT_EQ(slices(128, 17408), 128);
  EXPECT_EQ(slices(128, 17409), 0);
  targets = gen::plan_targets({{gen::load_config("generic/portable")}, {"u32"}, {"sort"}});
  EXPECT_EQ(slices(0, 4064), 32);
  EXPECT_EQ(slices(0, 4065), 0);
  EXPECT_EQ(slices(100, 12700), 100);
  EXPECT_EQ(slices(100, 12701), 0);
  EXPECT_EQ(slices(1000, 16385), 0);
}

class MultiprocessorPlans : public testing::TestWithParam<std::string> {};

TEST_P(MultiprocessorPlans, HoldForAnyNumberAndRefuseNoMore) {
  for (const gen::Target& target : gen::plan_targets(
           {{gen::load_config(GetParam())}, {"u32", "u64+u32"}, {"sort", "segmented", "jobs"}})) {
    for (const gen::PlanBuilder& plan : target.plans) {
      if (plan.operation() == Operation::kSelfTest) continue;
      format::Inputs inputs;
      if (plan.operation() == Operation::kSegmentedSort) inputs[Input::kRowCount] = 100'000'000;
      if (plan.operation() == Operation::kJobs) {
        inputs[Input::kJobCount] = inputs[Input::kEventCount] = 1 << 20;
        inputs[Input::kRoundCount] = plan.max_count();
      }
      const auto refusals = [&](uint64_t multiprocessors) {
        format::Inputs asked = inputs;
        asked[Input::kMultiprocessors] = multiprocessors;
        std::vector<uint64_t> counts;
        for (uint64_t count = 1; count < plan.max_count(); count *= 4) {
          asked[Input::kCount] = count;
          const std::vector<uint64_t> values = plan.graph().evaluate(asked);
          for (const gen::PlanBuilder::Step& step : plan.steps()) {
            if (!step.refusal.empty() && values[step.guard] != 0) counts.push_back(count);
          }
        }
        return counts;
      };
      for (const uint64_t multiprocessors : {1, 7, 132, 1024}) {
        SCOPED_TRACE(concat(target.element.name(), " bits, ", plan.name(), ", ", multiprocessors));
        inputs[Input::kMultiprocessors] = multiprocessors;
        EXPECT_EQ(check_plan(plan, inputs), "");
        EXPECT_THAT(refusals(multiprocessors), testing::IsSubsetOf(refusals(0)));
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Shipped, MultiprocessorPlans,
                         testing::ValuesIn(gen::shipped_config_names()),
                         [](const auto& info) { return test_name(info.param); });

void check_with_any_number(const std::string& config, SorterSpec spec, uint32_t max_count) {
  const Rig rig(config);
  const auto bundle = std::make_shared<const std::string>(make_bundle(
      {{test_config(config)}, {spec.type.name()}, {format::name_of(spec.operation)}, {"radix"}}));
  for (const uint32_t multiprocessors : {1, 7, 1024}) {
    SCOPED_TRACE(multiprocessors);
    spec.multiprocessors = multiprocessors;
    rig.check(make_untested_sorter(rig.gpu(), rig.gpu().target_info(), bundle, spec), max_count, 8);
  }
}

TEST(Multiprocessors, OfAnyNumberSort) {
  for (const char* form : {"look_back", "count_scan_scatter"}) {
    check_with_any_number(
        concat(R"({"extends": "generic/subgroup8", "radix": {"form": ")", form, R"("},
                                    "rank": {"32": {"up_to": 2000}}})"),
        {}, 40'000);
  }
}

TEST(Multiprocessors, OfAnyNumberSortSegments) {
  check_with_any_number(small_segments_config("generic/subgroup8"),
                        {.operation = Operation::kSegmentedSort}, 2000);
}

TEST(Multiprocessors, OfAnyNumberRunJobs) {
  check_with_any_number(small_segments_config("generic/subgroup8"), {.operation = Operation::kJobs},
                        2000);
}

}  // namespace
}  // namespace hotsort::test
