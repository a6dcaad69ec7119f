// The segmented sort and the run table: results, refusals and plans.
#include <gmock/gmock.h>

#include "gen/config/document.h"
#include "tests/support/lavapipe.h"
#include "tests/support/plan_checker.h"
#include "tests/support/shell.h"
#include "tests/support/small_segments.h"
#include "tools/harness/plans.h"
#include "tools/harness/runtime_error.h"
#include "tools/operations/runs/case.h"
#include "tools/operations/segmented/case.h"
#include "tools/operations/sort/random_cases.h"

namespace hotsort::test {
namespace {

using format::Input;
using testing::HasSubstr;
using Numbers = std::vector<uint64_t>;

constexpr format::Operation kSegmented = format::Operation::kSegmentedSort;
constexpr format::Operation kRuns = format::Operation::kRunTable;

const char* const kEmulated32 = R"("device": {"lanes": 32}, )";
const char* const kCheckedAtomics = R"("radix": {"ranking": "checked_atomics"}, )";
const char* const kFaultyAtomics =
    R"("radix": {"ranking": "checked_atomics", "test": {"serve_lanes_backwards": true}}, )";

struct Variant {
  const char* name;
  std::string config;
  const char* type;
};

class SegmentedSorts : public testing::TestWithParam<Variant> {};

TEST_P(SegmentedSorts, MatchTheReference) {
  const Rig rig(GetParam().config);
  rig.check(rig.sorter(GetParam().type, kSegmented), 2000, 40);
}

INSTANTIATE_TEST_SUITE_P(
    Spread, SegmentedSorts,
    testing::Values(
        Variant{"Lanes4", small_segments_config("generic/subgroup4", kCheckedAtomics), "u32+u64"},
        Variant{"Lanes8Repairing", small_segments_config("generic/subgroup8", kFaultyAtomics),
                "u32"},
        Variant{"Lanes16", small_segments_config("generic/subgroup16", kFaultyAtomics), "u64+u64"},
        Variant{"Portable", small_segments_config("generic/portable"), "u64+u32"},
        Variant{"Emulated32", small_segments_config("generic/portable", kEmulated32), "u32+u32"}),
    [](const auto& info) { return info.param.name; });

SegmentedCase job_of(size_t count, std::vector<uint32_t> boundaries) {
  return {{HOTSORT_KEY_U32, Column::generate(4, count, scramble)},
          HOTSORT_SEGMENTS_BOUNDARIES,
          std::move(boundaries)};
}

// `segments` of `length`, after those of `job`.
SegmentedCase with(SegmentedCase job, size_t segments, uint32_t length) {
  for (size_t i = 0; i < segments; ++i) job.begins.push_back(job.begins.back() + length);
  return job_of(job.begins.back(), job.begins);
}

TEST(SegmentedSort, SortsTheHardCases) {
  const Rig rig;
  const ReadySorter sorter = rig.sorter("u32", kSegmented);
  const auto check = [&](const SegmentedCase& job) {
    EXPECT_EQ(error_of([&] { check_segmented_sorts(rig.gpu(), sorter, {job}); }), "no error");
  };
  SegmentedCase gaps = job_of(1024, {5, 512});
  gaps.layout = HOTSORT_SEGMENTS_BEGINS_AND_ENDS;
  gaps.ends = {128, 640};
  check(gaps);
  gaps.sort.keys_in_place = true;
  check(gaps);
  // Each of these lengths has other kernels, which must agree on the order of floats.
  const Numbers specials = {0x7FC00000, 0xFFC00000, 0x7F800000, 0xFF800000,
                            0,          0x80000000, 1,          0x80000001};
  SegmentedCase floats = job_of(0, {0});
  for (const uint32_t length : {32, 33, 128, 129, 1025, 2049}) floats = with(floats, 1, length);
  floats.sort = {HOTSORT_KEY_F32, Column::generate(4, floats.begins.back(), [&](size_t i) {
                   return specials[scramble(i) % specials.size()];
                 })};
  check(floats);
  for (const size_t count : {9, 5000}) {
    check(job_of(count, {0, 2, 2, 9}));
    check(job_of(count, {4, 4, 4}));
    check(job_of(count, {4}));
    check(job_of(count, {}));
    check(job_of(count, {3, 6000, UINT32_MAX}));
  }
  const SegmentedCase none = job_of(0, {0});
  check(none);
  check(with(none, 70'000, 3));
  check(with(none, 4, 120'000));
  check(with(none, 1'000'000, 1));
  check(with(with(with(none, 50'000, 3), 1, 500'000), 50'000, 3));
}

// Every length that the rank sort, the row blocks and the row tile take. Keys tie, also as the
// largest that there is.
TEST(SegmentedSort, SortsShortRowsOfEveryLength) {
  const std::string entry =
      R"({"blocks": [{"rows": 2, "slabs": 2}], "tiles": [{"invocations": 32, "rows": 2}],
      "row_blocks": [{"rows": 3, "slabs": 2, "up_to": 48}, {"rows": 5, "slabs": 1}],
      "row_tiles": [{"invocations": 56, "rows": 1}], "rank": {"invocations": 16, "rows": 2}})";
  const Rig rig(concat(
      R"({"extends": "generic/subgroup8", "device": {"multiprocessors": 1}, "segmented": {"64": )",
      entry, R"(, "96": )", entry, "}}"));
  for (const char* type : {"u32+u32", "u64+u32"}) {
    const ReadySorter sorter = rig.sorter(type, kSegmented);
    Random random(1);
    for (uint32_t turn = 0; turn < 2 * 58; ++turn) {
      const uint32_t length = turn / 2 + 1, rows = turn % 2 == 0 ? 37 : 3001;
      SegmentedCase job{random_sort_case(random, sorter.spec.type, size_t{rows} * (length + 1))};
      job.sort.flags &= ~HOTSORT_SORT_SLAB_ORDER;
      job.layout = HOTSORT_SEGMENTS_ROWS;
      job.row_count = rows;
      job.row_length = length;
      job.row_stride = length + 1;
      check_segmented_sorts(rig.gpu(), sorter, {job});
      const uint32_t bytes = job.sort.keys.width;
      const size_t count = job.sort.keys.size();
      job.sort = {
          sorter.spec.type.key->id,
          Column::generate(bytes, count, [&](size_t) { return random.below(3) - uint64_t{2}; }),
          Column::generate(4, count, scramble)};
      check_segmented_sorts(rig.gpu(), sorter, {job});
    }
  }
}

// Tiles have 64 and 96 elements, and a merge joins four runs.
TEST(SegmentedSort, ListsEachSegmentOnce) {
  const Rig rig(small_segments_config("generic/subgroup8"), Rig::kStrictDevice);
  const ReadySorter sorter = rig.sorter("u32", kSegmented);
  for (const uint32_t length : {32, 33, 64, 65, 96, 97, 384, 385}) {
    const SegmentedCase alike = with(job_of(0, {0}), 4, length);
    check_segmented_sorts(rig.gpu(), sorter, {alike});
    // Twice four entries would pass for all eight segments.
    check_segmented_sorts(rig.gpu(), sorter, {with(alike, 4, 3)});
  }
}

// The shortest segments of a class need the most workgroups for an array's length.
TEST(SegmentedSort, GivesEachClassEnoughWorkgroupsFromTheHost) {
  const Rig rig(
      small_segments_config("generic/subgroup8", R"("device": {"multiprocessors": 1024}, )"));
  const ReadySorter sorter = rig.sorter("u32", kSegmented);
  for (const uint32_t length : {1, 2, 3, 5, 9, 17, 33, 65, 97, 385}) {
    const SegmentedCase alike = with(job_of(0, {0}), 16'000 / length, length);
    check_segmented_sorts(rig.gpu(), sorter, {alike, with(with(alike, 1, 3), 1, 17)});
  }
}

TEST(SegmentedSort, HasRoomForTheDensestPieces) {
  const Rig rig(small_segments_config("generic/subgroup8"));
  const ReadySorter sorter = rig.sorter("u32", kSegmented);
  for (const uint32_t segments : {1, 2, 300})
    check_segmented_sorts(rig.gpu(), sorter, {with(job_of(0, {0}), segments, 97)});
}

// The cuts of these lie far from the first guess, at the ends of runs, or among ties.
TEST(SegmentedSort, MergesRunsThatAreNotAlike) {
  const Rig rig(R"({"extends": "generic/subgroup8", "segmented": {"64": {
      "blocks": [{"rows": 2, "slabs": 1}], "tiles": [{"invocations": 32, "rows": 3}]}}})");
  const ReadySorter sorter = rig.sorter("u32+u32", kSegmented);
  const ElementAt patterns[] = {
      [](uint64_t i) { return i; }, [](uint64_t i) { return ~i; },
      [](uint64_t i) { return i % 3 == 0 ? 0 : ~uint64_t{0}; },
      [](uint64_t i) { return i / 96 % 32 == 5 ? (1U << 31) + i : scramble(i); },
      [](uint64_t i) { return scramble(i) % 200 + i % 96 * 64 * (i / 96 % 2); }};
  for (const ElementAt& key_at : patterns) {
    for (const uint32_t flags : {0, +HOTSORT_SORT_TIES_BY_VALUE}) {
      SegmentedCase job = with(with(job_of(0, {0}), 1, 32 * 96), 1, 2 * 32 * 96 + 1);
      const size_t count = job.begins.back();
      job.sort = {HOTSORT_KEY_U32, Column::generate(4, count, key_at),
                  Column::generate(4, count, [](size_t i) { return scramble(i) % 1000; }), flags};
      check_segmented_sorts(rig.gpu(), sorter, {job});
    }
  }
}

// A few whole rows are flat sorts. With a count on the device, which ends within the last, several
// are merged with no lists.
TEST(SegmentedSort, SortsLongRows) {
  const Rig rig(small_segments_config("generic/subgroup8"));
  const ReadySorter sorter = rig.sorter("u32+u32", kSegmented);
  Random random(1);
  for (const uint32_t rows : {1, 3, 5}) {
    for (const uint32_t length : {90, 97, 384, 385, 1537, 9000}) {
      const uint32_t count = rows * (length + 2);
      SegmentedCase job{random_sort_case(random, sorter.spec.type, count)};
      job.sort.flags &= ~HOTSORT_SORT_SLAB_ORDER;
      job.layout = HOTSORT_SEGMENTS_ROWS;
      job.row_count = rows;
      job.row_length = length;
      job.row_stride = length + 2;
      for (const auto live : {std::optional<uint32_t>(), {count - length / 2}, {count - length}}) {
        job.sort.device_count = live;
        if (!live) job.sort.typical_count = 0;
        check_segmented_sorts(rig.gpu(), sorter, {job});
      }
    }
  }
}

TEST(SegmentedSort, FoldsItsGridsReplaysAndSurvivesOverlaps) {
  const Rig rig(R"({"extends": "generic/subgroup8", "segmented": {"32": {
                     "blocks": [{"rows": 2, "slabs": 1}], "tiles": [{"invocations": 32, "rows": 3}],
                     "piece": {"invocations": 64, "rows": 4}, "ways": 8}}})");
  const ReadySorter sorter = rig.sorter("u32", kSegmented);
  // A workgroup each, by the list and then as rows.
  SegmentedCase many = with(with(job_of(0, {0}), 70'000, 9), 1, 2);
  check_segmented_sorts(rig.gpu(), sorter, {many});
  SegmentedCase rows{many.sort, HOTSORT_SEGMENTS_ROWS, {}, {}, 70'000, 9};
  check_segmented_sorts(rig.gpu(), sorter, {rows});

  SegmentedCase job = with(job_of(0, {0}), 400, 10);
  job.device_segment_count = 0;
  SegmentedRun replayed(rig.gpu(), sorter, {job});
  Random random(1);
  for (const uint32_t segments : {400U, 0U, 3U, 401U, 1U, ~0U}) {
    SegmentedCase& next = replayed.job(0);
    for (size_t i = 1; i < next.begins.size(); ++i) {
      next.begins[i] = next.begins[i - 1] + random.below(i % 100 == 1 ? 1500 : 12);
    }
    next.device_segment_count = segments;
    expect_same(replayed.run()[0], reference_sort(next));
  }

  // The contents are unspecified, but run() throws at any write outside the segments.
  SegmentedCase overlapping = job_of(3000, {});
  overlapping.layout = HOTSORT_SEGMENTS_BEGINS_AND_ENDS;
  overlapping.sort.keys_in_place = true;
  for (int i = 0; i < 600; ++i) {
    overlapping.begins.push_back(100 + random.below(1000));
    overlapping.ends.push_back(overlapping.begins.back() + random.below(i % 2 == 0 ? 1800 : 16));
  }
  EXPECT_EQ(error_of([&] { SegmentedRun(rig.gpu(), sorter, {overlapping}).run(); }), "no error");
}

TEST(SegmentedSort, RefusesBadRequests) {
  const Rig rig(small_segments_config("generic/subgroup8"));
  const ReadySorter sorter = rig.sorter("u32", kSegmented);
  const auto refusal = [&](const std::function<void(HotSortSegmentedSort&, HotSortSort&)>& spoil) {
    auto whole = sized<HotSortSort>();
    whole.count = 1000;
    auto sort = sized<HotSortSegmentedSort>();
    sort.sort = &whole;
    sort.segment_count = 10;
    spoil(sort, whole);
    VkDeviceSize bytes = 0;
    return error_of([&] { check_runtime(sorter.sorter.scratch_bytes(sort, bytes)); });
  };
  EXPECT_EQ(refusal([](auto&, auto&) {}), "no error");
  EXPECT_THAT(refusal([](auto& sort, auto&) { sort.sort = nullptr; }), HasSubstr("null"));
  EXPECT_THAT(refusal([](auto& sort, auto&) { sort.layout = 4; }), HasSubstr("layout 4"));
  EXPECT_THAT(refusal([](auto& sort, auto&) { sort.flags = 4; }), HasSubstr("flags 0x4"));
  EXPECT_THAT(refusal([](auto& sort, auto&) { sort.row_length = 4; }), HasSubstr("row length"));
  EXPECT_THAT(refusal([](auto& sort, auto&) { sort.ends.bytes = 4; }), HasSubstr("ends is given"));
  EXPECT_THAT(refusal([](auto&, auto& whole) { whole.flags = HOTSORT_SORT_SLAB_ORDER; }),
              HasSubstr("slab order"));
  EXPECT_THAT(refusal([](auto&, auto& whole) { whole.flags = HOTSORT_SORT_NO_SCRATCH; }),
              HasSubstr("at most 96 elements"));
  EXPECT_THAT(refusal([](auto&, auto& whole) { whole.count = 96 * 1024 + 1; }),
              HasSubstr("more than 98304 elements would need over 5 merges"));
  EXPECT_THAT(refusal([](auto& sort, auto&) {
                sort.layout = HOTSORT_SEGMENTS_ROWS;
                sort.segment_count = 65'537;
                sort.row_length = 65'536;
              }),
              HasSubstr("65537 rows of 65536"));
}

TEST(SegmentedSort, RefusesBlocksThatCannotBeShared) {
  const auto refusal = [](const std::string& blocks) {
    return error_of([&] {
      gen::plan_targets({{test_config(R"({"extends": "generic/subgroup8", "segmented": {"32": )"
                                      R"({"blocks": [)" +
                                      blocks + "]}}}")},
                         {"u32"},
                         {"segmented"}});
    });
  };
  EXPECT_THAT(refusal(R"({"rows": 3})"), HasSubstr("power of two, not 3"));
  EXPECT_THAT(refusal(R"({"rows": 2, "slabs": 1, "up_to": 32})"), HasSubstr("block of 16"));
  EXPECT_THAT(refusal(R"({"rows": 2, "up_to": 2}, {"rows": 8})"), HasSubstr("at most 4"));
}

TEST(SegmentedSort, RefusesTilesThatCannotServe) {
  const auto refusal = [](const std::string& entry) {
    return error_of([&] {
      gen::plan_targets({{test_config(R"({"extends": "generic/subgroup8", "segmented": {"32": {)" +
                                      entry + "}}}")},
                         {"u32"},
                         {"segmented"}});
    });
  };
  EXPECT_THAT(refusal(R"("tiles": [{"rows": 32}])"), HasSubstr("must be at most 31"));
  EXPECT_THAT(refusal(R"("tiles": [{"rows": 3}, {"rows": 3}])"), HasSubstr("more than the 384"));
  EXPECT_THAT(refusal(R"("row_blocks": [{"rows": 4}])"), HasSubstr("must not be a power of two"));
  EXPECT_THAT(refusal(R"("row_blocks": [{"rows": 5, "slabs": 3}])"),
              HasSubstr("power of two, not 3"));
  EXPECT_THAT(refusal(R"("row_blocks": [{"rows": 5, "slabs": 1, "up_to": 41}])"),
              HasSubstr("from 5 to 40"));
  EXPECT_THAT(refusal(R"("ways": 6)"), HasSubstr("power of two"));
  EXPECT_THAT(refusal(R"("ways": 16, "piece": {"invocations": 8})"), HasSubstr("from 2 to 8"));
}

format::Inputs inputs_of(const gen::PlanBuilder& plan,
                         const std::vector<std::pair<Input, uint64_t>>& request) {
  format::Inputs inputs;
  for (const auto& [input, value] : request) {
    inputs[input] = std::min(value, plan.input_limits()[static_cast<size_t>(input)]);
  }
  return inputs;
}

class SegmentedPlans : public testing::TestWithParam<std::string> {};

TEST_P(SegmentedPlans, HaveNoHazardsAndStayInBounds) {
  const std::vector<std::vector<std::pair<Input, uint64_t>>> requests = {
      {{Input::kRowCount, 3}},
      {{Input::kRowCount, 100'000'000}, {Input::kRowCountOnDevice, 1}, {Input::kTiesByValue, 1}},
      {{Input::kRowCount, 9000},
       {Input::kSegmentLayout, 1},
       {Input::kIgnoredLowBits, 8},
       {Input::kArgsort, 1},
       {Input::kNoKeyOutput, 1},
       {Input::kCountOnDevice, 1}},
      {{Input::kRowCount, 9000}, {Input::kIgnoredLowBits, 16}, {Input::kIgnoredHighBits, 16}},
      {{Input::kRowCount, 9000}, {Input::kSegmentLayout, HOTSORT_SEGMENTS_RUN_TABLE}},
      {{Input::kRowCount, 70'000}, {Input::kSegmentLayout, 2}, {Input::kRowLength, 200}},
      {{Input::kRowCount, 1}, {Input::kSegmentLayout, 2}, {Input::kRowLength, 50'000'000}},
      {{Input::kRowCount, 7}, {Input::kSegmentLayout, 2}, {Input::kRowLength, 100'000}},
      {{Input::kRowCount, 3},
       {Input::kSegmentLayout, 2},
       {Input::kRowLength, 100'001},
       {Input::kRowStride, 100'003},
       {Input::kRepeat, 1}},
      {{Input::kRowCount, 16},
       {Input::kSegmentLayout, 2},
       {Input::kRowLength, 3'000'000},
       {Input::kRowStride, 3'000'000},
       {Input::kRecords, 1},
       {Input::kRepeat, 1}}};
  for (const gen::Target& target : gen::plan_targets({{gen::load_config(GetParam())},
                                                      {"u32", "u32+u32", "u64+u64"},
                                                      {"segmented", "runs"}})) {
    const gen::PlanBuilder& segmented = target.plans[1];
    for (size_t index = 0; index < requests.size(); ++index) {
      EXPECT_EQ(check_plan(segmented, inputs_of(segmented, requests[index])), "")
          << target.element.name() << " bits, request " << index;
    }
    const gen::PlanBuilder& runs = target.plans[2];
    EXPECT_EQ(
        check_plan(runs, inputs_of(runs, {{Input::kCountOnDevice, 1},
                                          {Input::kIgnoredLowBits, target.element.key_bits - 24}})),
        "");
  }
}

INSTANTIATE_TEST_SUITE_P(Shipped, SegmentedPlans, testing::ValuesIn(gen::shipped_config_names()),
                         [](const auto& info) { return test_name(info.param); });

TEST(SegmentedSort, KeepsToItsScratchBudget) {
  const auto targets = gen::plan_targets({{gen::load_config("nvidia/hopper")},
                                          {"u32", "u64", "u32+u32"},
                                          {"sort", "segmented"},
                                          {"radix"}});
  for (const gen::Target& target : targets) {
    const auto scratch = [](const gen::PlanBuilder& plan, const format::Inputs& inputs) {
      return plan.graph().evaluate(inputs)[plan.scratch_bytes()];
    };
    format::Inputs inputs;
    inputs[Input::kCount] = 1 << 24;
    const uint64_t flat = scratch(target.plans[1], inputs);
    for (uint64_t segments = 1; segments <= 1 << 24; segments += segments / 8 + 1) {
      inputs[Input::kRowCount] = segments;
      EXPECT_LE(scratch(target.plans.back(), inputs), flat + 16 * segments)
          << target.element.name() << " bits, " << segments << " segments";
    }
    inputs[Input::kSegmentLayout] = HOTSORT_SEGMENTS_ROWS;
    inputs[Input::kRowLength] = 2048;
    EXPECT_EQ(scratch(target.plans.back(), inputs), 0);
  }
}

TEST(SegmentedSort, NeedsNoMoreScratchForFewerRows) {
  for (const gen::Target& target : gen::plan_targets(
           {{gen::load_config("nvidia/hopper")}, {"u16", "u32+u32"}, {"segmented"}})) {
    const gen::PlanBuilder& plan = target.plans.back();
    for (const uint64_t length : {12'830, 151'936, 1'000'003}) {
      format::Inputs inputs;
      inputs[Input::kSegmentLayout] = HOTSORT_SEGMENTS_ROWS;
      inputs[Input::kRowLength] = inputs[Input::kRowStride] = length;
      inputs[Input::kRepeat] = 1;
      uint64_t least = 0;
      for (uint64_t rows = 1; rows <= 40; ++rows) {
        inputs[Input::kRowCount] = rows;
        inputs[Input::kCount] = rows * length;
        const uint64_t bytes = plan.graph().evaluate(inputs)[plan.scratch_bytes()];
        EXPECT_GE(bytes, least) << rows << " x " << length;
        least = bytes;
      }
    }
  }
}

std::vector<std::string> steps_of(const gen::PlanBuilder& plan, const format::Inputs& inputs) {
  const std::vector<uint64_t> values = plan.graph().evaluate(inputs);
  std::vector<std::string> kernels;
  for (const gen::PlanBuilder::Step& step : plan.steps()) {
    if (values[step.guard] != 0 && step.kernel != gen::PlanBuilder::kNone)
      kernels.push_back(plan.kernels()[step.kernel].name);
  }
  return kernels;
}

TEST(SegmentedSort, GivesRowsTheFewestSteps) {
  const auto targets =
      gen::plan_targets({{gen::load_config("nvidia/hopper")}, {"u32+u32"}, {"sort", "segmented"}});
  const gen::PlanBuilder &flat = targets[0].plans[1], &segmented = targets[0].plans.back();
  const auto rows_of = [](uint64_t rows, uint64_t length) {
    format::Inputs inputs = out_of_place({});
    inputs[Input::kCount] = rows * length;
    inputs[Input::kSegmentLayout] = HOTSORT_SEGMENTS_ROWS;
    inputs[Input::kRowCount] = rows;
    inputs[Input::kRowLength] = inputs[Input::kRowStride] = length;
    return inputs;
  };
  for (const uint64_t length : {3000, 15'000, 151'936, 5'000'000})
    EXPECT_EQ(steps_of(segmented, rows_of(1, length)), steps_of(flat, rows_of(1, length)));
  for (const uint64_t rows : {1, 2000}) {
    EXPECT_EQ(steps_of(segmented, rows_of(rows, 10'000)).size(), 1);
    EXPECT_EQ(segmented.graph().evaluate(rows_of(rows, 10'000))[segmented.scratch_bytes()], 0);
  }
  EXPECT_EQ(steps_of(segmented, rows_of(16, 151'936)).size(), 3);

  // Only a runtime that knows of repeats gets them.
  format::Inputs few = rows_of(3, 151'936);
  const auto repeats = [&] { return segmented.graph().evaluate(few)[segmented.repeats()]; };
  EXPECT_EQ(repeats(), 1);
  few[Input::kRepeat] = 1;
  EXPECT_EQ(repeats(), 3);
  EXPECT_EQ(steps_of(segmented, few), steps_of(flat, rows_of(1, 151'936)));
  // Flat sorts of rows that overlap would read what the others write.
  --few[Input::kRowStride];
  EXPECT_EQ(repeats(), 1);
}

class RunTables : public testing::TestWithParam<Variant> {};

TEST_P(RunTables, MatchTheReference) {
  const Rig rig(GetParam().config);
  rig.check(rig.sorter(GetParam().type, kRuns), 20'000, 40);
}

INSTANTIATE_TEST_SUITE_P(
    Spread, RunTables,
    testing::Values(Variant{"Lanes4", "generic/subgroup4", "u64"},
                    Variant{"Lanes16", "generic/subgroup16", "u32"},
                    Variant{"Portable", "generic/portable", "u64"},
                    Variant{"Emulated32", small_segments_config("generic/portable", kEmulated32),
                            "u32"}),
    [](const auto& info) { return info.param.name; });

TEST(RunTable, TakesTheWidestFieldAndRefusesAWiderOne) {
  const Rig rig;
  const ReadySorter sorter = rig.sorter("u32", kRuns);
  RunTableCase job{Column(4, Numbers{0xFFFFFF01, 0xFFFFFF02, 0x100})};
  job.options.low_bit = 8;
  job.options.high_bit = 32;
  const auto refusal = [&] {
    return error_of([&] { check_cases<RunTableCase>(rig.gpu(), sorter, {job}); });
  };
  EXPECT_EQ(refusal(), "no error");
  job.options.low_bit = 7;
  EXPECT_THAT(refusal(), HasSubstr("25 bits, but the limit is 24"));
  job.options.high_bit = 33;
  EXPECT_THAT(refusal(), HasSubstr("not within the key's"));
  job.options.high_bit = 8;
  job.options.match_mask = 1;
  EXPECT_THAT(refusal(), HasSubstr("without HOTSORT_RUN_TABLE_MATCHES"));
  job.options.reserved = 1;
  EXPECT_THAT(refusal(), HasSubstr("HotSortRunTable::reserved is 1"));
}

}  // namespace
}  // namespace hotsort::test
