// The partition sort on lavapipe, against the reference. Tiny blocks reach its deep paths at small
// counts. Its plans for the shipped configs are checked in sort_plan_test.cpp.
#include <gmock/gmock.h>

#include "gen/sort/sample_settings.h"
#include "gen/support/error.h"
#include "tests/support/hard_inputs.h"
#include "tests/support/lavapipe.h"
#include "tests/support/plan_checker.h"
#include "tools/operations/sort/case.h"
#include "tools/operations/sort/distributions.h"
#include "tools/operations/sort/random_cases.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::test {
namespace {

using format::Input;
using testing::HasSubstr;

// The same tiers for every width.
std::string config_with(const std::string& device, const std::string& tiers) {
  std::string sections;
  for (const char* bits : {"32", "64", "96", "128"}) {
    sections += concat(sections.empty() ? "" : ", ", '"', bits, "\": [", tiers, "]");
  }
  return concat("{", device, R"(, "partition": {)", sections, "}}");
}

std::string lanes(uint32_t count) { return concat(R"("extends": "generic/subgroup)", count, '"'); }

std::string emulated_lanes(uint32_t count) {
  return concat(R"("extends": "generic/portable", "device": {"lanes": )", count, "}");
}

// Tiles and blocks of three rows.
std::string tier(uint32_t invocations, const std::string& settings) {
  const std::string shape = concat(R"({"invocations": )", invocations, R"(, "rows": 3})");
  return concat("{", settings, R"(, "split": )", shape, R"(, "finish": )", shape, "}");
}

const std::string kSmall =
    tier(32, R"("up_to": 1200, "bucket_keys": 40, "buckets": 32, "sample": {"rows": 3})");
const std::string kSmallAndWide =
    tier(64, R"("up_to": 1200, "bucket_keys": 80, "sample": {"rows": 2})");
const std::string kOwnSample = tier(
    32,
    R"("up_to": 4096, "buckets": 32, "bucket_keys": 40, "sample": {"invocations": 32, "rows": 3})");
const std::string kManyTiles = tier(64, R"("up_to": 12288, "buckets": 128, "bucket_keys": 40,
                                           "sample": {"invocations": 32, "rows": 16})");
// No two buckets can hold more than 192 elements between them, so beyond that one must overflow.
const std::string kOverflowing = tier(32, R"("up_to": 6000, "buckets": 2, "sample": {"rows": 1})");

struct Case {
  std::string name;
  std::string config;
  std::string type;
  uint32_t max_count;
};

class PartitionSort : public testing::TestWithParam<Case> {};

TEST_P(PartitionSort, MatchesTheReference) {
  const Rig rig(GetParam().config);
  const ReadySorter sorter = rig.sorter(GetParam().type, "partition");
  rig.check(sorter, GetParam().max_count, 20);
  check_lane_patterns(rig.gpu(), sorter, 3 * std::max(sorter.target.slab_lanes, 32U));
  // The check's counts are mostly small.
  Random random(1);
  for (int turn = 0; turn < 20; ++turn) {
    const size_t count = GetParam().max_count - random.below(GetParam().max_count * 3 / 4);
    check_sorts(rig.gpu(), sorter, {random_sort_case(random, sorter, count)});
  }
}

INSTANTIATE_TEST_SUITE_P(
    Configs, PartitionSort,
    testing::Values(
        Case{"PortableDefaults", "generic/portable", "u32+u32", 5000},
        Case{"Small", config_with(lanes(4), kSmall + "," + kOwnSample), "u32+u64", 1600},
        // As many tiles as the finish has invocations, and then the radix sort.
        Case{"ManyTiles", config_with(lanes(8), kManyTiles), "u64+u32", 14000},
        // Hopper's shapes run at 32 lanes in emulation_test.cpp.
        Case{"Emulated64Lanes", config_with(emulated_lanes(64), kSmallAndWide), "u32+u32", 1200},
        Case{"SurePath", config_with(lanes(16), kOverflowing), "u64+u64", 6000},
        Case{"RadixBeyondTheLastTier", config_with(lanes(8), kSmall), "u32", 3000}),
    [](const auto& info) { return info.param.name; });

SortCase pairs_of(const Distribution& distribution, uint32_t key_bits, size_t count) {
  SortCase job;
  job.key_type = key_bits == 64 ? HOTSORT_KEY_U64 : HOTSORT_KEY_U32;
  job.keys = Column::generate(key_bits / 8, count,
                              [&](size_t i) { return distribution.key({i, count, key_bits}); });
  job.values = Column::generate(4, count, [](size_t i) { return scramble(i) % 1000; });
  return job;
}

TEST(PartitionKeys, OfEveryDistributionSortWithBothKindsOfTies) {
  const Rig rig(config_with(lanes(8), kManyTiles));
  const ReadySorter sorter = rig.sorter("u64+u32", "partition");
  for (const Distribution& distribution : distributions()) {
    SCOPED_TRACE(distribution.name);
    const SortCase stable = pairs_of(distribution, 64, 9000);
    SortCase by_value = stable;
    by_value.flags = HOTSORT_SORT_TIES_BY_VALUE;
    check_sorts(rig.gpu(), sorter, {stable, by_value});
  }
}

// Each run takes another sample, and finds the tables of the last.
TEST(PartitionReplay, GivesTheSameBitsForAnyScratchAndDeviceCount) {
  const Rig rig(config_with(lanes(8), kManyTiles));
  const ReadySorter sorter = rig.sorter("u64+u32", "partition");
  SortCase job = pairs_of(find_distribution("zipf"), 64, 10000);
  job.device_count = 0;
  SortRun run(rig.gpu(), sorter, {job});
  run.fill_scratch('\xFF');
  for (const uint32_t count : {10000U, 10000U, 0U, 1U, 97U, 10001U, 7U, UINT32_MAX}) {
    run.job(0).device_count = count;
    expect_same(run.run()[0], reference_sort(run.job(0)));
  }
}

// The capacity is the radix sort's. One tile, the last tier and the radix passes share its barriers
// and its scratch, and the strict device would see any two of them at work.
TEST(PartitionGuests, TakeTheLiveCountsThatAreTheirs) {
  const std::string config =
      concat(R"({"extends": "generic/subgroup8", "rank": {"32+32": {"up_to": 1200}},
             "partition": {"prefix": {}, "64": [)",
             tier(32, R"("up_to": 1500, "bucket_keys": 40)"), ",",
             tier(64, R"("up_to": 4000, "bucket_keys": 40)"), "]}}");
  const Rig rig(config, Rig::kStrictDevice);
  const ReadySorter sorter = rig.sorter("u32+u32", "partition");
  for (const uint32_t live : {0, 1, 512, 513, 600, 601, 1200, 1201, 1500, 1501, 4000, 4001, 5000}) {
    SortCase job = pairs_of(find_distribution("morton"), 32, 5000);
    job.device_count = live;
    for (const uint32_t way : {0, 1, 2, 3}) {
      job.keys_in_place = job.values_in_place = way % 2 == 1;
      job.flags = way / 2 * HOTSORT_SORT_TIES_BY_VALUE;
      check_sorts(rig.gpu(), sorter, {job});
    }
  }
}

// With a bucket_keys of the whole count there is one bucket, of 2, 3, 4, ... chunks of 48.
TEST(PartitionSurePath, SortsEveryNumberOfChunks) {
  const Rig rig(config_with(lanes(8), tier(32, R"("up_to": 999, "bucket_keys": 65536)")));
  const ReadySorter sorter = rig.sorter("u32+u32", "partition");
  for (size_t chunks = 3; chunks <= 18; ++chunks) {
    check_sorts(rig.gpu(), sorter,
                {pairs_of(find_distribution("sixteen"), 32, chunks * 48),
                 pairs_of(find_distribution("reversed"), 32, chunks * 48 + 1)});
  }
}

std::deque<gen::Target> plan(const std::string& config, const std::string& type) {
  return gen::plan_targets({{test_config(config)}, {type}, {"sort"}, {"partition"}});
}

// The cut up_to promises that even one bucket of everything stays within lavapipe's loops.
TEST(PartitionSurePath, FinishesTheLargestCountThatItTakes) {
  const std::string config =
      config_with(lanes(8), tier(32, R"("up_to": 1000000, "bucket_keys": 65536)"));
  const size_t most = gen::read_sample_tiers(plan(config, "u32+u32").front()).back().up_to;
  ASSERT_GE(most, 1024);
  const Rig rig(config);
  SortCase job = pairs_of(find_distribution("sparse-bits"), 32, most);
  job.flags = HOTSORT_SORT_TIES_BY_VALUE | HOTSORT_SORT_BIT_RANGE;
  job.high_bit = 31;
  check_sorts(rig.gpu(), rig.sorter("u32+u32", "partition"), {job});
}

TEST(PartitionSurePath, LeavesToTheRadixPassesWhatTheDriverCouldCutShort) {
  const Rig rig(config_with(
      lanes(8), tier(32, R"("up_to": 1000000, "bucket_keys": 65536, "sample": {"rows": 1})")));
  check_sorts(rig.gpu(), rig.sorter("u32+u32", "partition"),
              {pairs_of(find_distribution("sparse-bits"), 32, 60'000)});
}

TEST(PartitionPlans, HaveNoHazardsInAnyKindOfTier) {
  const std::string config =
      config_with(lanes(8), concat(kSmall, ",", kOwnSample, ",", kManyTiles));
  for (const char* type : {"u32", "u64+u32"}) {
    const std::deque<gen::Target> targets = plan(config, type);
    for (const Input option : {Input::kDescending, Input::kCountOnDevice, Input::kIgnoredLowBits}) {
      format::Inputs inputs;
      inputs[option] = 1;
      EXPECT_EQ(check_plan(targets.front().plans.back(), inputs), "") << type;
    }
  }
}

// Release 1.0 took these shapes, for which a stable split's counters are too many.
TEST(PartitionSettings, GiveWayWhereTheCountersDoNotFit) {
  const Rig rig(config_with(lanes(4), R"({"up_to": 5000, "buckets": 128,
      "split": {"invocations": 128, "rows": 31}, "finish": {"invocations": 128, "rows": 3}})"),
                Rig::kStrictDevice);
  check_sorts(rig.gpu(), rig.sorter("u64+u32", "partition"),
              {pairs_of(find_distribution("zipf"), 64, 3000)});
}

TEST(PartitionSettings, LetTheLastTierOverflowWhereTheRadixSortCannotLookBack) {
  const auto ends = [](const std::string& more) {
    const std::string config = concat(R"({"extends": "generic/subgroup32", )", more, "}");
    std::vector<uint64_t> thousands;
    for (const gen::SampleTier& tier : gen::read_sample_tiers(plan(config, "u32+u32").front()))
      thousands.push_back(tier.up_to / 1000);
    return thousands;
  };
  using testing::ElementsAre;
  EXPECT_THAT(ends(R"("partition": {"64": [{}, {}]})"), ElementsAre(427, 701));
  EXPECT_THAT(ends(R"("radix": {"form": "look_back"})"), ElementsAre(427));
  EXPECT_THAT(ends(R"("partition": {"64": [{"up_to": 9000}]})"), ElementsAre(9));
}

TEST(PartitionSettings, ThatAreWrongAreRefusedWithTheLegalRange) {
  const auto error = [](const std::string& tiers) {
    return error_of([&] { plan(config_with(lanes(8), tiers), "u32"); });
  };
  EXPECT_THAT(error(R"({"finish": {"rows": 40}})"), HasSubstr("must be at most 31, not 40"));
  EXPECT_THAT(error(R"({"finish": {"rows": 1}})"), HasSubstr("must be at least 2"));
  EXPECT_THAT(error(R"({"split": {"invocations": 12}})"), HasSubstr("a multiple of device.lanes"));
  EXPECT_EQ(error(R"({}, {"up_to": 9})"), "no error");
  EXPECT_THAT(error(R"({"up_to": 9}, {"up_to": 9})"), HasSubstr("above the tier before it, 9"));
}

}  // namespace
}  // namespace hotsort::test
