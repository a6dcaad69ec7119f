// The rank sort, which `auto` takes for small sorts out of place.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/operations/sort/case.h"
#include "tools/operations/sort/random_cases.h"

namespace hotsort::test {
namespace {

using format::Input;
using testing::HasSubstr;

constexpr uint32_t kUpTo = 3000;

std::string config_of(const std::string& device, const std::string& shape) {
  const std::string entry = concat(R"({"up_to": )", kUpTo, shape, "}");
  return concat(R"({"extends": "generic/subgroup8", "device": {)", device, R"(}, "rank": {"32": )",
                entry, R"(, "64": )", entry, R"(, "96": )", entry, R"(, "128": )", entry, "}}");
}

// With one other algorithm, which never runs.
class RankSorter {
 public:
  RankSorter(const std::string& config, const std::string& type)
      : rig_(config),
        sorter_(SorterSource::from_bundle(
                    make_bundle({{test_config(config)}, {type}, {"sort"}, {"radix"}}))
                    .make(rig_.gpu(),
                          {ElementType::parse(type), format::Operation::kSort, "auto", kUpTo})) {}

  void check(const SortCase& job) const { check_sorts(rig_.gpu(), sorter_, {job}); }

  void check_random_requests(Random& random, size_t count) const {
    for (int round = 0; round < 4; ++round) {
      SortCase job = random_sort_case(random, sorter_, count);
      job.keys_in_place = job.values_in_place = false;
      check(job);
    }
  }

 private:
  Rig rig_;
  ReadySorter sorter_;
};

struct Shape {
  const char* name;
  const char* type;
  const char* device;
  const char* shape;
};

std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << shape.name; }

class RankSort : public testing::TestWithParam<Shape> {};

TEST_P(RankSort, MatchesTheReference) {
  const RankSorter sorter(config_of(GetParam().device, GetParam().shape), GetParam().type);
  Random random(1);
  for (const size_t count : {0, 1, 2, 7, 8, 127, 128, 255, 256, 257, 1025, 1500, 2999, 3000})
    sorter.check_random_requests(random, count);
  for (int round = 0; round < 20; ++round)
    sorter.check_random_requests(random, random_count(random, kUpTo));
}

INSTANTIATE_TEST_SUITE_P(
    Shapes, RankSort,
    testing::Values(
        Shape{"OneSubgroup", "u32", "", R"(, "invocations": 8, "rows": 1)"},
        Shape{"OddSizes", "u32+u32", R"("multiprocessors": 7)",
              R"(, "invocations": 56, "rows": 3)"},
        Shape{"SlicesOfOne", "u32+u64", R"("multiprocessors": 1024)", R"(, "invocations": 16)"},
        Shape{"OneMultiprocessor", "u64+u32", R"("multiprocessors": 1, "max_invocations": 256)",
              ""},
        Shape{"Emulated", "u64+u64", R"("lanes": 64, "subgroups": "emulated", "int64": true)", ""},
        Shape{"Nvidia", "u64",
              R"("lanes": 32, "subgroups": "emulated", "int64": true, "max_invocations": 1024,
                 "multiprocessors": 132)",
              R"(, "rows": 2)"}),
    [](const auto& info) { return info.param.name; });

TEST(RankSortOnTheStrictDevice, HasNoRace) {
  use_strict_device();
  const Shell shell;
  shell.write("rank.json", config_of(R"("multiprocessors": 7)", R"(, "invocations": 56)"));
  shell.ok("hotsort-gen rank.json --types=u32+u32 --algorithms=radix -o rank.hsb");
  EXPECT_THAT(
      shell.ok("hotsort check --target=rank.hsb --algorithm=auto --cases=60 --max-count=999"),
      HasSubstr("strict device"));
}

// An element from beyond the slice is sought as the next larger number.
TEST(RankSortTies, CarryThroughEveryWord) {
  const RankSorter sorter(config_of(R"("multiprocessors": 7)", ""), "u64+u64");
  Random random(1);
  const auto near_carries = [&](size_t) {
    constexpr uint64_t kWords[] = {0, 1, UINT32_MAX - 1, UINT32_MAX};
    return kWords[random.below(4)] << 32 | kWords[random.below(4)];
  };
  for (const uint32_t flags : {0U, uint32_t{HOTSORT_SORT_TIES_BY_VALUE}}) {
    sorter.check({HOTSORT_KEY_U64, Column::generate(8, kUpTo / 2, near_carries),
                  Column::generate(8, kUpTo / 2, near_carries), flags});
  }
}

TEST(RankSortPlan, TakesOnlySmallSortsOutOfPlace) {
  const auto first_kernel = [](const std::vector<std::string>& algorithms,
                               const std::vector<std::pair<Input, uint64_t>>& changes) {
    const std::deque<gen::Target> targets = gen::plan_targets(
        {{test_config(config_of("", R"(, "above": 99)"))}, {"u32+u32"}, {"sort"}, algorithms});
    const gen::PlanBuilder& plan =
        *std::ranges::find(targets.front().plans, "auto", &gen::PlanBuilder::name);
    format::Inputs inputs;
    inputs[Input::kCount] = 100;
    inputs[Input::kAlone] = 1;
    for (const Input array : {Input::kKeysIn, Input::kKeysOut, Input::kValuesIn, Input::kValuesOut})
      inputs[array] = static_cast<uint64_t>(array) << 40;
    for (const auto& [input, value] : changes) inputs[input] = value;
    const std::vector<uint64_t> values = plan.graph().evaluate(inputs);
    for (const gen::PlanBuilder::Step& step : plan.steps()) {
      if (values[step.guard] != 0 && step.kernel != gen::PlanBuilder::kNone)
        return plan.kernels()[step.kernel].name;
    }
    throw Error("Nothing runs.");
  };
  const auto ranks = HasSubstr("rank_sort");
  EXPECT_THAT(first_kernel({}, {}), ranks);
  EXPECT_THAT(first_kernel({}, {{Input::kCount, kUpTo}}), ranks);
  EXPECT_THAT(first_kernel({}, {{Input::kArgsort, 1},
                                {Input::kNoKeyOutput, 1},
                                {Input::kKeysOut, 0},
                                {Input::kValuesIn, 0}}),
              ranks);
  EXPECT_THAT(first_kernel({}, {{Input::kCount, 99}}), Not(ranks));
  EXPECT_THAT(first_kernel({}, {{Input::kTiesByValue, 1}, {Input::kCount, kUpTo / 2}}), ranks);
  EXPECT_THAT(first_kernel({}, {{Input::kTiesByValue, 1}, {Input::kCount, kUpTo / 2 + 1}}),
              Not(ranks));
  EXPECT_THAT(first_kernel({}, {{Input::kCount, kUpTo + 1}}), Not(ranks));
  EXPECT_THAT(first_kernel({}, {{Input::kKeysIn, 64}, {Input::kKeysOut, 64}}), Not(ranks));
  EXPECT_THAT(first_kernel({}, {{Input::kValuesIn, 64}, {Input::kValuesOut, 64}}), Not(ranks));
  EXPECT_THAT(first_kernel({}, {{Input::kNoScratch, 1}}), Not(ranks));
  EXPECT_THAT(first_kernel({}, {{Input::kAlone, 0}}), Not(ranks));
  EXPECT_THAT(first_kernel({"bitonic"}, {}), Not(ranks));
}

}  // namespace
}  // namespace hotsort::test
