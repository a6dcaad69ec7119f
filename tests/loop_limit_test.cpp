// Configs with tiny shapes, whose loops a large request could push past device.loop_iterations.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tools/operations/top_k/case.h"

namespace hotsort::test {
namespace {

using format::Input;
using testing::HasSubstr;

struct Evaluation {
  std::string refusal;
  std::map<std::string, uint64_t> workgroups;  // Of each template's last direct dispatch.
};

std::deque<gen::Target> plan_with(const std::string& settings, const std::string& type,
                                  const std::string& operation) {
  const gen::Config config =
      test_config(concat(R"({"extends": "generic/subgroup4", )", settings, "}"));
  return gen::plan_targets({{config}, {type}, {operation}, {"radix"}});
}

std::vector<uint64_t> values_of(const gen::PlanBuilder& plan,
                                const std::map<Input, uint64_t>& request) {
  format::Inputs inputs;
  for (const auto& [input, value] : request) inputs[input] = value;
  return plan.graph().evaluate(inputs);
}

Evaluation evaluate(const std::string& settings, const std::string& type,
                    const std::string& operation, const std::map<Input, uint64_t>& request) {
  const std::deque<gen::Target> targets = plan_with(settings, type, operation);
  const gen::PlanBuilder& plan = targets.front().plans[1];
  const std::vector<uint64_t> values = values_of(plan, request);
  Evaluation result;
  for (const gen::PlanBuilder::Step& step : plan.steps()) {
    if (values[step.guard] == 0) continue;
    if (result.refusal.empty()) result.refusal = step.refusal;
    if (step.kernel == gen::PlanBuilder::kNone || step.grid.size() != 3) continue;
    result.workgroups[plan.kernels()[step.kernel].path] =
        values[step.grid[0]] * values[step.grid[1]];
  }
  return result;
}

// Rising keys tighten the bound at every read, and small ones do so by every digit.
TEST(LoopLimit, GivesLevelsToARowThatASmallSelectCannotReadWhole) {
  const Rig rig(R"({"extends": "generic/subgroup4", "top_k": {"64": {"direct_length": 65536,
      "select": [{"invocations": 4, "capacity": 32, "quads": 1, "digit_bits": 4}]}}})");
  const TopKCase rising{.key_type = HOTSORT_KEY_U64,
                        .keys = Column::generate(8, 65536, std::identity()),
                        .row_count = 1,
                        .row_length = 65536,
                        .k = 32};
  EXPECT_NO_THROW(
      check_cases<TopKCase>(rig.gpu(), rig.sorter("u64", format::Operation::kTopK), {rising}));
}

// The smallest workgroup, with the longest list and the most digits.
TEST(LoopLimit, HoldsForTheSelectionOfAnyRow) {
  constexpr uint64_t kReadIterations = 96 / 4 + 2, kSortIterations = 2000;
  for (const uint64_t lanes : {4, 8, 16, 32, 64}) {
    const std::deque<gen::Target> targets = plan_with(
        concat(R"("device": {"subgroups": "emulated", "shared_bytes": 32768, "lanes": )", lanes,
               R"(}, "top_k": {"64": {"direct_length": 65536, "top_level_keys": 65536, "select": [
               {"quads": 1, "digit_bits": 4, "invocations": )",
               lanes, R"(, "capacity": )", 16 * lanes, "}]}}"),
        "u64", "top-k");
    const gen::PlanBuilder& plan = targets.front().plans[1];
    const gen::PlanBuilder::Step& select = *std::ranges::find_if(plan.steps(), [&](auto& step) {
      return step.kernel != plan.kNone && plan.kernels()[step.kernel].path == "top_k/select.comp";
    });
    for (uint64_t length = plan.max_count(); length > 1000; length -= length / 3) {
      for (uint64_t k = 1; k <= 16 * lanes; k += k / 3 + 1) {
        const auto values =
            values_of(plan, {{Input::kCount, length}, {Input::kRowCount, 1}, {Input::kK, k}});
        const auto pushed = [&](const std::string& name) {
          return values[std::ranges::find(select.push, name, &gen::PlanBuilder::Word::name)->low];
        };
        const uint64_t levels = pushed("levels"), group_log2 = pushed("group_log2");
        const uint64_t kept = std::min(k + k / 2 + 32, 16 * lanes);  // As in offer().
        const uint64_t keys = (length >> levels * group_log2) + levels * (kept << group_log2);
        ASSERT_LT((keys / (4 * lanes) + levels + 1) * kReadIterations + kSortIterations, 65535)
            << lanes << " lanes, " << length << " keys, k " << k;
      }
    }
  }
}

TEST(LoopLimit, RefusesMoreSegmentsThanFewInvocationsCanList) {
  const auto refusal = [](const std::string& settings, uint64_t count, uint64_t segments) {
    return evaluate(concat(R"("segmented": {)", settings, "}"), "u32", "segmented",
                    {{Input::kCount, count}, {Input::kRowCount, segments}})
        .refusal;
  };
  EXPECT_EQ(refusal(R"("list_invocations": 4)", 10'000, 20'000'000), "");
  EXPECT_THAT(refusal(R"("list_invocations": 4)", 10'000, 600'000'000),
              HasSubstr("more segmented.list_invocations"));
  EXPECT_EQ(refusal("", 1'000'000'000, 1'000'000'000), "");

  const std::string tiny = R"("32": {"tiles": [{"invocations": 32, "rows": 1}]})";
  EXPECT_EQ(refusal(tiny, 30'000'000, 1), "");
  EXPECT_THAT(refusal(tiny, 40'000'000, 1), HasSubstr("segmented tiles are larger"));
}

TEST(LoopLimit, SpreadsJobsOfManyPiecesOverWorkgroupsOrRefusesThem) {
  const auto round_of = [](uint32_t invocations, uint64_t count) {
    return evaluate(
        concat(R"("segmented": {"list_invocations": )", invocations,
               R"(, "32": {"tiles": [{"invocations": 32, "rows": 8}]}})"),
        "u32", "jobs",
        {{Input::kJobCount, 1 << 20}, {Input::kCount, count}, {Input::kRoundCount, count}});
  };
  EXPECT_EQ(round_of(128, 100'000).workgroups.at("jobs/start.comp"), 65);
  EXPECT_EQ(round_of(128, 400'000'000).workgroups.at("jobs/start.comp"), 8192);
  EXPECT_EQ(round_of(128, 400'000'000).refusal, "");
  EXPECT_EQ(round_of(8, 100'000).refusal, "");
  EXPECT_THAT(round_of(8, 400'000'000).refusal, HasSubstr("more segmented.list_invocations"));
}

TEST(LoopLimit, NeverFoldsTheGridOfTheHistogram) {
  const Evaluation sort = evaluate(R"("radix": {"32": {"survey": {"invocations": 32, "rows": 1}}})",
                                   "u32", "sort", {{Input::kCount, 1'000'000'000}});
  EXPECT_LE(sort.workgroups.at("sort/radix/histogram.comp"), gen::PlanBuilder::kMaxGridAxis);
}

}  // namespace
}  // namespace hotsort::test
