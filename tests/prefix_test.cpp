// The prefix sort: what it chooses to skip, and the sorting of the runs.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/plan_checker.h"
#include "tests/support/shell.h"
#include "tools/operations/sort/case.h"
#include "tools/operations/sort/distributions.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::test {
namespace {

using format::Input;
using testing::HasSubstr;

// Windows of 256 elements begin 224 apart, and runs of more than 64 are long.
constexpr size_t kStride = 224, kWindow = 256, kLongest = 64;

std::string config_of(uint32_t lanes, uint32_t skip_digits, const std::string& radix = "",
                      uint32_t multiprocessors = 32) {
  const char* tiers = R"([{"up_to": 9, "split": {"invocations": 64}, "finish": {"rows": 2}}])";
  return concat(R"({"extends": "generic/subgroup)", lanes, R"(", "device": {"multiprocessors": )",
                multiprocessors, R"(}, "radix": {)", radix, R"(}, "partition": {"64": )", tiers,
                R"(, "96": )", tiers, R"(, "128": )", tiers,
                R"(, "prefix": {"invocations": 64, "rows": 4, "long_tile": {"rows": 8})",
                skip_digits > 0 ? concat(R"(, "test": {"skip_digits": )", skip_digits, "}") : "",
                "}}}");
}

std::deque<gen::Target> plan(const std::string& config, const std::string& type) {
  return gen::plan_targets({{test_config(config)}, {type}, {"sort"}, {"partition"}});
}

// Stable pairs of u64+u32, with what the device noted in the summary of their sort.
class PrefixSort {
 public:
  struct Notes {
    uint64_t skipped_digits;
    uint64_t long_runs;
  };

  explicit PrefixSort(const std::string& config) : config_(config), rig_(config) {}

  // The scratch and its address seed the samples.
  Notes check(const Column& keys, char scratch_byte = 0) const {
    const SortCase job{HOTSORT_KEY_U64, keys, Column::generate(4, keys.size(), std::identity())};
    SortRun run(rig_.gpu(), sorter_, {job});
    run.fill_scratch(scratch_byte);
    expect_same(run.run().front(), reference_sort(job));
    const Column summary(4, std::string(run.scratch(0).substr(summary_offset(keys.size()), 16)));
    return {summary[1], summary[3]};
  }

  void check_random_requests() const { rig_.check(sorter_, 6000, 30); }

 private:
  uint64_t summary_offset(uint64_t count) const {
    const std::deque<gen::Target> targets = plan(config_, "u64+u32");
    const gen::PlanBuilder& sort = targets.front().plans.back();
    format::Inputs inputs;
    inputs[Input::kCount] = count;
    const std::vector<uint64_t> values = sort.graph().evaluate(inputs);
    for (const gen::PlanBuilder::Step& step : sort.steps()) {
      for (const gen::PlanBuilder::Touch& touch : step.touches) {
        if (touch.name == "summary") return values[touch.address];
      }
    }
    throw Error("No step has a summary.");
  }

  std::string config_;
  Rig rig_;
  ReadySorter sorter_ = rig_.sorter("u64+u32", "partition");
};

TEST(Prefix, SkipsWhatTheKeysAllow) {
  const PrefixSort sort(config_of(8, 0));
  const auto skipped = [&](const char* name) {
    const Distribution& keys = find_distribution(name);
    constexpr size_t kCount = 36'000;
    const auto key = [&](size_t i) { return keys.key({i, kCount, 64}); };
    // Of so few keys, about one sample in 80 draws the same one four times, and skips nothing.
    uint64_t most = 0;
    for (const char seed : {'a', 'b', 'c', 'd'})
      most = std::max(most, sort.check(Column::generate(8, kCount, key), seed).skipped_digits);
    return most;
  };
  // Two digits leave runs of two or three. A sample may happen on four of one run, and take three.
  EXPECT_THAT(skipped("uniform"), testing::AnyOf(5, 6));
  EXPECT_THAT(skipped("reversed"), testing::AnyOf(5, 6));
  EXPECT_EQ(skipped("zipf"), 0);
  EXPECT_EQ(skipped("equal"), 0);
  sort.check_random_requests();
}

TEST(Prefix, SortsRunsOfEveryLengthAtEveryEdgeOfAWindow) {
  const PrefixSort sort(config_of(16, 5, R"("form": "look_back", "ranking": "checked_atomics",
                                            "test": {"serve_lanes_backwards": true})"));
  // One run among lone keys. Its keys differ in `changes`, and arrive in falling order of prefixes.
  const auto long_runs = [&](size_t first, size_t length, uint64_t changes, size_t after = 300) {
    const size_t count = first + length + after;
    const auto key = [&](size_t i) {
      const size_t place = count - 1 - i;
      return (place - first < length ? first : place) << 40 | (scramble(i) & changes);
    };
    return sort.check(Column::generate(8, count, key)).long_runs;
  };
  constexpr size_t kLongTile = 1024;  // A longer run goes through memory at each pass.
  // All bits; only those of the second round; and none, which leaves the places to decide.
  for (const uint64_t changes : {low_bits(40), low_bits(3), uint64_t{0}}) {
    EXPECT_EQ(long_runs(0, kLongest, changes), 0);
    EXPECT_EQ(long_runs(0, kLongest + 1, changes), 1);
    EXPECT_EQ(long_runs(kStride - 1, kWindow - kStride, changes), 0);
    EXPECT_EQ(long_runs(kStride - 1, kWindow - kStride + 1, changes), 1);
    EXPECT_EQ(long_runs(kStride, kLongest, changes, 0), 0);
    EXPECT_EQ(long_runs(5, kLongTile, changes, 0), 1);
    EXPECT_EQ(long_runs(5, kLongTile + 1, changes), 1);
    EXPECT_EQ(long_runs(5, 3000, changes, 0), 1);
  }
  // More long runs than the sure path has workgroups.
  const auto in_runs = [](size_t i) { return i % 700 << 40 | (scramble(i) & low_bits(40)); };
  EXPECT_EQ(sort.check(Column::generate(8, 700 * (kLongest + 1), in_runs)).long_runs, 700);
  sort.check_random_requests();
}

// The skipped digits end below the foldable one, at it, and at the one that takes its bits.
TEST(Prefix, AllowsForAFoldedDigit) {
  for (const uint32_t skip_digits : {3, 4, 5}) {
    const Rig rig(config_of(8, skip_digits), Rig::kStrictDevice);
    const ReadySorter sorter = rig.sorter("u64", "partition");
    for (const uint64_t top_bytes : {8, 9}) {
      // Half of the keys are in one tile, and so in long runs.
      SortCase job{HOTSORT_KEY_U64, Column::generate(8, 1500, [&](size_t i) {
                     const uint64_t tile = i % 2 * scramble(~i) << 32;
                     return tile | (0x3E + i % top_bytes) << 24 | scramble(i) >> 40;
                   })};
      job.flags = HOTSORT_SORT_BIT_RANGE;
      job.high_bit = 45;
      check_sorts(rig.gpu(), sorter, {job});
      job.keys_in_place = true;
      check_sorts(rig.gpu(), sorter, {job});
    }
  }
}

// One run of everything would take its sure path past lavapipe's limit on loops.
TEST(Prefix, SkipsNothingWhereTheDriverCouldCutTheSurePathShort) {
  const Rig rig(R"({"extends": "generic/subgroup8",
                    "partition": {"prefix": {"test": {"skip_digits": 15}}, "64": [{"up_to": 9}]}})");
  const ReadySorter sorter = rig.sorter("u64", "partition");
  const auto key = [](size_t i) { return scramble(i) >> 16; };
  for (const size_t count : {20'000, 30'000, 40'000, 200'000})
    check_sorts(rig.gpu(), sorter, {{HOTSORT_KEY_U64, Column::generate(8, count, key)}});
}

// 16 workgroups take 36 runs, some in one tile of 512 and some through memory.
TEST(Prefix, TakesLongRunsOfBothKindsInTurn) {
  const Rig rig(config_of(8, 4, R"("ranking": "checked_atomics")", 1), Rig::kStrictDevice);
  const ReadySorter sorter = rig.sorter("u64+u32", "partition");
  // Two runs of 100, then one of 600, and so on.
  const auto key = [](size_t i) {
    return (i / 800 * 3 + std::min<size_t>(i % 800 / 100, 2)) << 32 | (scramble(i) & 0x81030207);
  };
  constexpr size_t kCount = 9600;
  SortCase job{HOTSORT_KEY_I64, Column::generate(8, kCount, key),
               Column::generate(4, kCount, std::identity())};
  check_sorts(rig.gpu(), sorter, {job});
  job.keys_in_place = true;
  check_sorts(rig.gpu(), sorter, {job});
}

TEST(Prefix, HasNoRaceAtAnySubgroupSize) {
  use_strict_device();
  const Shell shell;
  for (const auto& [lanes, skip_digits, type] :
       {std::tuple(4, 0, "u64"), {32, 2, "u32+u32"}, {64, 7, "u64+u64"}}) {
    shell.write("config.json", config_of(lanes, skip_digits));
    EXPECT_THAT(shell.ok(concat("hotsort check --config=config.json --ops=sort --types=", type,
                                " --algorithm=partition --max-count=4000 --cases=40")),
                HasSubstr("strict device"));
  }
}

TEST(PrefixPlans, SampleOnlyWhereDigitsCanBeSaved) {
  const std::deque<gen::Target> targets = plan(config_of(8, 0), "u32+u32");
  const gen::PlanBuilder& sort = targets.front().plans.back();
  const auto samples = [&](bool by_value, uint64_t typical) {
    format::Inputs inputs;
    inputs[Input::kTiesByValue] = by_value;
    inputs[Input::kCountOnDevice] = 1;
    inputs[Input::kTypicalCount] = typical;
    EXPECT_EQ(check_plan(sort, inputs), "");
    inputs[Input::kCount] = 30'000;
    const std::vector<uint64_t> values = sort.graph().evaluate(inputs);
    return std::ranges::any_of(sort.steps(), [&](const gen::PlanBuilder::Step& step) {
      return step.kernel != gen::PlanBuilder::kNone && values[step.guard] != 0 &&
             sort.kernels()[step.kernel].name == "sample_runs";
    });
  };
  EXPECT_TRUE(samples(true, 0));
  EXPECT_FALSE(samples(false, 0));
  EXPECT_FALSE(samples(true, 9));
}

TEST(PrefixSettings, ThatAreWrongAreRefusedWithTheLegalRange) {
  const auto error = [](const std::string& window) {
    return error_of([&] {
      plan(concat(R"({"extends": "generic/subgroup8", "partition": {"prefix": )", window, "}}"),
           "u64");
    });
  };
  EXPECT_THAT(error(R"({"invocations": 16})"), HasSubstr("must be from 32 to 128, not 16"));
  EXPECT_THAT(error(R"({"rows": 33})"), HasSubstr("must be at most 31, not 33"));
}

}  // namespace
}  // namespace hotsort::test
