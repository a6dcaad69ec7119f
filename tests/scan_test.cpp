// Scan, select, unique and gather: their kernels, their plans and their refusals.
#include <gmock/gmock.h>
#include <llvm/ADT/STLExtras.h>

#include "gen/config/document.h"
#include "tests/support/lavapipe.h"
#include "tests/support/mock_vulkan.h"
#include "tests/support/plan_checker.h"
#include "tests/support/small_segments.h"
#include "tools/harness/app_shader.h"
#include "tools/operations/gather/case.h"
#include "tools/operations/scan/case.h"
#include "tools/operations/segmented/case.h"
#include "tools/operations/select/case.h"
#include "tools/operations/unique/case.h"

namespace hotsort::test {
namespace {

using format::Input;
using format::Operation;
using testing::ElementsAre;
using testing::HasSubstr;

// A config with forward progress, and these settings for every width of the three prefix sums.
std::string with_prefix_sums(const std::string& base, const std::string& settings) {
  return concat(R"({"extends": ")", base,
                R"(", "device": {"forward_progress": true, "multiprocessors": 3},)",
                R"("scan": {"32": )", settings, R"(}, "unique": {"32": )", settings, R"(, "64": )",
                settings, R"(}, "select": {"32": )", settings, R"(, "64": )", settings,
                R"(, "96": )", settings, R"(, "128": )", settings, "}}");
}

// Tiles of 128, so that a few thousand elements take each way, and workgroups take many tiles.
std::string small_tiles(const std::string& base, const std::string& look_back = R"("window": 20)") {
  const std::string shape = R"("invocations": 32, "rows": 4, "workgroups_per_multiprocessor": 2)";
  return with_prefix_sums(
      base, concat(R"({"one_dispatch_tiles": 3, "chunks": {)", shape,
                   R"(}, "look_back": {"above": 2000, )", shape, ", ", look_back, "}}"));
}

struct Variant {
  std::string name;
  std::string config;
  Rig::Driver driver;
  std::string type;
  uint32_t max_count = 9000;
};

void PrintTo(const Variant& variant, std::ostream* out) { *out << variant.name; }

class PrefixSums : public testing::TestWithParam<Variant> {};

TEST_P(PrefixSums, MatchTheReference) {
  const Variant& variant = GetParam();
  const Rig rig(variant.config, variant.driver);
  for (const Operation operation :
       {Operation::kScan, Operation::kSelect, Operation::kUnique, Operation::kGather}) {
    SCOPED_TRACE(format::name_of(operation));
    rig.check(rig.sorter(variant.type, operation), variant.max_count, 30);
  }
}

const std::string kHeldBack = R"("window": 3, "patience": 2, "test": {"hold_back": 5})";

// The last has the shipped shapes of the single pass, which only millions would reach.
INSTANTIATE_TEST_SUITE_P(
    Spread, PrefixSums,
    testing::Values(
        Variant{"FourLanes", small_tiles("generic/subgroup4"), Rig::kLavapipe, "u32+u32"},
        Variant{"Strict", small_tiles("generic/subgroup8"), Rig::kStrictDevice, "u32+u64"},
        Variant{"StrictEmulatedHeldBack", small_tiles("generic/portable", kHeldBack),
                Rig::kStrictDevice, "u64+u32", 4000},
        Variant{"Hopper",
                with_prefix_sums("nvidia/hopper",
                                 R"({"one_dispatch_tiles": 1, "look_back": {"above": 0}})"),
                Rig::kStrictDevice, "u32", 20'000}),
    [](const auto& info) { return info.param.name; });

INSTANTIATE_TEST_SUITE_P(
    Slow, PrefixSums,
    testing::Values(Variant{"HeldBack", small_tiles("generic/subgroup16", kHeldBack),
                            Rig::kLavapipe, "u64"},
                    Variant{"Portable", "generic/portable", Rig::kLavapipe, "u32", 70'000}),
    [](const auto& info) { return info.param.name; });

// The strict device finishes each tile before the next, so its polls meet only sums. Here the test
// writes the table.
TEST(LookBackTogether, AddsCountsUpToASumOrAGap) {
  constexpr uint32_t kSilent = 0, kCount = 1, kSum = 2, kTiles = 100, kWord = 0x9001F00D;
  const Rig rig("nvidia/hopper", Rig::kStrictDevice);
  gen::FileSet templates = gen::shipped_templates();
  templates["poll.comp"] = R"(
#include "block/look_back.glsl"
layout(push_constant) uniform Push { Address words; };
void main() {
  uint unsummed = TILES, sum = 0u;
  while (unsummed > 0u && poll_together(LookBack(words, 0u), unsummed, sum)) {}
  if (invocation() == INVOCATIONS - 1u) store(words, TILES, uvec2(unsummed, sum));
})";
  const gen::Target target{gen::load_config("nvidia/hopper")};
  const gen::Macros macros = gen::Macros()
                                 .number("TILES", kTiles)
                                 .number("COLUMNS", 2)
                                 .number("WINDOW", 70)
                                 .number("PATIENCE", 1)
                                 .number("HOLD_BACK", 0);
  const AppShader shader(rig.gpu(),
                         gen::shader_text(target.kernel("poll.comp", "", 128, macros), templates));
  const Buffer table(rig.gpu(), (kTiles + 1) * uint64_t{8}, Buffer::Place::kHost);
  auto* words = reinterpret_cast<uint32_t*>(table.mapped());

  // The tiles after `stop` have counts, and those before it sums.
  const auto poll = [&](uint32_t stop, uint32_t low_state, uint32_t high_state) {
    for (size_t tile = 0; tile < kTiles; ++tile) {
      const uint32_t usual = tile > stop ? kCount : kSum;
      words[2 * tile] = (tile == stop ? low_state : usual) << 30 | (kWord & 0xFFFF);
      words[2 * tile + 1] = (tile == stop ? high_state : usual) << 30 | kWord >> 16;
    }
    rig.gpu().run([&](VkCommandBuffer commands) {
      shader.bind(commands, address_of(rig.gpu(), table.whole()));
      vkCmdDispatch(commands, 1, 1, 1);
    });
    return std::pair(words[size_t{2} * kTiles], words[size_t{2} * kTiles + 1]);
  };
  for (uint32_t stop = 0; stop < kTiles; ++stop) {
    const uint32_t after = (kTiles - 1 - stop) * kWord;
    EXPECT_EQ(poll(stop, kSum, kSum), std::pair(0U, after + kWord)) << stop;
    EXPECT_EQ(poll(stop, kSilent, kSilent), std::pair(stop + 1, after)) << stop;
    EXPECT_EQ(poll(stop, kSum, kCount), std::pair(stop + 1, after)) << stop;
    EXPECT_EQ(poll(stop, kCount, kSum), std::pair(stop + 1, after)) << stop;
  }
  EXPECT_EQ(poll(0, kCount, kCount), std::pair(0U, kTiles * kWord));
}

TEST(PrefixSum, ReplaysWithAnyLiveCountAndAnyScratch) {
  const Rig rig(small_tiles("generic/subgroup4"));
  const ReadySorter sorter = rig.sorter("u32+u32", Operation::kScan);
  for (const uint32_t capacity : {300, 1500, 5000}) {
    const ScanCase job{
        .words = Column::generate(4, capacity, scramble), .device_count = 0, .total = {true, 64}};
    tools::Run<ScanCase> run(rig.gpu(), sorter, {job});
    for (const uint32_t live : {capacity, 0U, 1U, 129U, capacity + 1, 7U, UINT32_MAX}) {
      run.job(0).device_count = live;
      if (live == 129) run.fill_scratch('\xFF');
      run.upload();
      run.submit();
      EXPECT_EQ(error_of([&] { run.verify(); }), "no error") << live << " of " << capacity;
    }
  }
}

// More tiles than lavapipe's loops have iterations, and one workgroup to fill the device.
TEST(PrefixSum, KeepsWithinTheLimitOnLoops) {
  const std::string shape = R"({"invocations": 4, "rows": 4, "workgroups_per_multiprocessor": 1})";
  const Rig rig(concat(
      R"({"extends": "generic/subgroup4", "device": {"forward_progress": true, "multiprocessors": 1},
      "gather": )",
      shape, R"(, "scan": {"32": {"chunks": )", shape, R"(, "look_back": )", shape, "}}}"));
  constexpr uint32_t kCount = 70'000 * 16;
  const Column words = Column::generate(4, kCount, [](size_t i) { return scramble(i) % kCount; });
  EXPECT_NO_THROW(check_cases<ScanCase>(rig.gpu(), rig.sorter("u32", Operation::kScan),
                                        {{.words = words}, {.words = words, .in_place = true}}));
  EXPECT_NO_THROW(check_cases<GatherCase>(rig.gpu(), rig.sorter("u32", Operation::kGather),
                                          {{words, 1, words, kCount}}));
}

// Sorts the low bits of keys that are grouped by their high ones, with no shader in between.
struct GroupedSort {
  static constexpr uint32_t kLowBit = 26, kCount = 3000;

  const ReadySorter* finder;  // For unique, or for the run table.
  Column keys;

  bool by_table() const { return finder->spec.operation == Operation::kRunTable; }
  HotSortUnique unique() const {
    return {sizeof(HotSortUnique),
            HOTSORT_UNIQUE_BIT_RANGE | HOTSORT_UNIQUE_NO_KEY_OUTPUT,
            kCount,
            0,
            kLowBit,
            32};
  }
  HotSortSegmentedSort segments(const HotSortSort* whole) const {
    if (by_table())
      return {sizeof(HotSortSegmentedSort), 0, whole, HOTSORT_SEGMENTS_RUN_TABLE,
              1 << (32 - kLowBit)};
    return {sizeof(HotSortSegmentedSort), HOTSORT_SEGMENTED_COUNT_ON_DEVICE, whole,
            HOTSORT_SEGMENTS_BOUNDARIES, kCount};
  }

  std::vector<Array> arrays(const ReadySorter& sorter) const {
    const HotSortSort whole{sizeof whole, 0, kCount};
    const uint64_t finder_bytes = by_table() ? 0 : scratch_for(*finder, unique()).bytes();
    return {Array::input("keys", 4, keys.bytes), Array::output("sorted", 4, kCount),
            Array::output("offsets", 4, kCount + 1), Array::output("runs", 4, by_table() ? 0 : 1),
            Array::scratch(std::max(finder_bytes, scratch_for(sorter, segments(&whole)).bytes()))};
  }
  static Call call(const ReadySorter& sorter, std::span<const GroupedSort> cases,
                   std::span<const Placed> places) {
    const GroupedSort& job = cases[0];
    const auto memory = [&](const char* name) { return places[0].memory(name); };
    HotSortUnique unique = job.unique();
    unique.keys_in = memory("keys");
    unique.boundaries_out = memory("offsets");
    unique.count_out = memory("runs");
    unique.scratch = memory("scratch");
    const HotSortRunTable table{sizeof table, 0, kCount,         kLowBit,
                                32,           0, memory("keys"), memory("offsets")};
    HotSortSort whole{sizeof whole, 0, kCount, 0, memory("keys"), memory("sorted")};
    whole.scratch = memory("scratch");
    HotSortSegmentedSort sort = job.segments(nullptr);
    sort.begins = memory("offsets");
    sort.device_segment_count = memory("runs");
    const Work first = job.by_table() ? recording(*job.finder, std::vector{table})
                                      : recording(*job.finder, std::vector{unique});
    return {[first, second = recording(sorter, {sort}, {whole})](VkCommandBuffer commands) {
      first(commands);
      compute_barrier(commands);
      second(commands);
    }};
  }
  std::string describe() const { return format::name_of(finder->spec.operation); }
  void verify(const Placed& placed) const {
    std::vector<uint64_t> sorted(kCount);
    for (size_t i = 0; i < kCount; ++i) sorted[i] = keys[i];
    std::ranges::sort(sorted);
    expect_same("keys", placed.read("sorted"), Column(4, sorted));
  }
};

TEST(Runs, FeedASegmentedSort) {
  const Rig rig(small_segments_config("generic/subgroup8"), Rig::kStrictDevice);
  const ReadySorter sorter = rig.sorter("u32", Operation::kSegmentedSort);
  // Groups shrink from a thousand keys to a few, and many values have none.
  const Column keys = Column::generate(4, GroupedSort::kCount, [](size_t i) {
    return 40'000 / (3640 - i) << GroupedSort::kLowBit | scramble(i) >> 40;
  });
  for (const Operation operation : {Operation::kUnique, Operation::kRunTable}) {
    const ReadySorter finder = rig.sorter("u32", operation);
    EXPECT_EQ(error_of([&] { check_cases<GroupedSort>(rig.gpu(), sorter, {{&finder, keys}}); }),
              "no error");
  }
}

const std::vector<std::string> kOperations = {"scan", "select", "gather", "unique"};

// Inputs that the plan does not know are left out.
format::Inputs inputs_for(const gen::PlanBuilder& plan, const std::map<Input, uint64_t>& request) {
  format::Inputs inputs;
  for (const auto& [input, value] : request) {
    const auto id = static_cast<size_t>(input);
    if (id < plan.input_limits().size()) inputs[input] = std::min(value, plan.input_limits()[id]);
  }
  return inputs;
}

TEST(PrefixSumPlans, HaveNoHazardsAndStayInBounds) {
  const std::map<Input, uint64_t> requests[] = {
      {{Input::kElementWords, 1}, {Input::kInputCount, 1000}},
      {{Input::kElementWords, 12},
       {Input::kCountOnDevice, 1},
       {Input::kTotal, 1},
       {Input::kWorkgroupSize, 64},
       {Input::kPositions, 1},
       {Input::kMultiprocessors, 1024}},
      {{Input::kElementWords, 3},
       {Input::kNoKeyOutput, 1},
       {Input::kNoValues, 1},
       {Input::kTotal, 1},
       {Input::kMultiprocessors, 1}}};
  std::vector<std::string> configs = gen::shipped_config_names();
  configs.push_back(with_prefix_sums(
      "generic/subgroup4",
      R"({"chunks": {"invocations": 4, "rows": 1}, "look_back": {"invocations": 4, "rows": 1}})"));
  for (const std::string& config : configs) {
    for (const gen::Target& target :
         gen::plan_targets({{test_config(config)}, {"u32", "u64+u64"}, kOperations})) {
      for (const gen::PlanBuilder& plan : llvm::drop_begin(target.plans)) {
        for (const auto& request : requests) {
          EXPECT_EQ(check_plan(plan, inputs_for(plan, request)), "")
              << config << ", " << target.element.name();
        }
      }
    }
  }
}

TEST(PrefixSumPlans, TakeOnePassOnlyOutOfPlaceAndWithForwardProgress) {
  const auto kernels = [](const std::string& config, uint64_t count, bool in_place) {
    const auto targets = gen::plan_targets({{gen::load_config(config)}, {"f16"}, {"scan"}});
    const gen::PlanBuilder& plan = targets.front().plans.back();
    const auto values = plan.graph().evaluate(
        inputs_for(plan, {{Input::kCount, count}, {Input::kKeysOut, in_place ? 0 : 1ULL << 40}}));
    std::vector<std::string> paths;
    for (const gen::PlanBuilder::Step& step : plan.steps()) {
      if (values[step.guard] != 0 && step.kernel != plan.kNone)
        paths.push_back(plan.kernels()[step.kernel].path);
    }
    if (values[plan.scratch_bytes()] > 0) paths.emplace_back("scratch");
    return paths;
  };
  const auto twice = ElementsAre("scan/reduce.comp", "scan/apply.comp", "scratch");
  EXPECT_THAT(kernels("nvidia/hopper", 1000, true), ElementsAre("scan/apply.comp"));
  EXPECT_THAT(kernels("nvidia/hopper", 1 << 26, false),
              ElementsAre("runs/clear_table.comp", "scan/one_pass.comp", "scratch"));
  EXPECT_THAT(kernels("nvidia/hopper", 1 << 26, true), twice);
  EXPECT_THAT(kernels("generic/subgroup32", 1 << 26, false), twice);
}

class FrameRequests : public testing::Test {
 protected:
  static constexpr uint32_t kCount = 100'000, kBytes = kCount * 4;

  void SetUp() override {
    use_lavapipe();  // For its cache of kernels.
    const std::string bundle =
        make_bundle({{gen::load_config("generic/portable")}, {"u32"}, kOperations});
    HotSortTargetInfo target = vulkan_.target_info(bundle);
    target.operations = HOTSORT_OPERATION_SCAN | HOTSORT_OPERATION_SELECT |
                        HOTSORT_OPERATION_GATHER | HOTSORT_OPERATION_UNIQUE;
    ASSERT_EQ(sorter_.create(vulkan_.sorter_info(target)), HOTSORT_SUCCESS);
  }

  // A bare address: none of these calls needs a buffer.
  HotSortMemory memory(uint64_t bytes = kBytes) { return {VK_NULL_HANDLE, ++arrays_ << 36, bytes}; }

  // The request is sound, and each change to it is refused with those words.
  template <class Request>
  void expect_refusals(
      const Request& sound,
      const std::vector<std::pair<std::function<void(Request&)>, std::string>>& faults) {
    EXPECT_EQ(sorter_.record(vulkan_.commands(), &sound), HOTSORT_SUCCESS);
    for (const auto& [spoil, words] : faults) {
      Request request = sound;
      spoil(request);
      vulkan_.recorded_commands = 0;
      EXPECT_NE(sorter_.record(vulkan_.commands(), &request), HOTSORT_SUCCESS) << words;
      EXPECT_THAT(std::exchange(vulkan_.messages, {}), ElementsAre(HasSubstr(words)));
      EXPECT_EQ(vulkan_.recorded_commands, 0) << words;
    }
  }

  MockVulkan vulkan_;
  Sorter sorter_;
  uint64_t arrays_ = 0;
};

TEST_F(FrameRequests, ForScansAreRefusedWithTheCause) {
  expect_refusals<HotSortScan>(
      {sizeof(HotSortScan), 0, kCount, 0, memory(), memory(), memory()},
      {{[](auto& s) { s.flags = 4; }, "flags 0x4 are unknown"},
       {[](auto& s) { s.sums_out.bytes -= 1; }, "sums_out is too short"},
       {[](auto& s) { s.sums_out.offset = s.words_in.offset + 4; },
        "in place they must begin at the same address"},
       {[](auto& s) { s.scratch = {}; }, "scratch is missing"},
       {[](auto& s) { s.count = 1 << 30; }, "under 4 GiB"},
       {[](auto& s) { s.total_out = s.sums_out; }, "total_out overlaps sums_out"},
       {[&](auto& s) { s.total_out = memory(0); }, "total_out is too short"},
       {[](auto& s) { s.workgroup_size = 64; }, "grid_out is missing"},
       {[&](auto& s) { s.grid_out = memory(); }, "without a workgroup_size"},
       {[&](auto& s) { s.device_count = memory(); }, "without HOTSORT_SCAN_COUNT_ON_DEVICE"}});
}

TEST_F(FrameRequests, ForSelectsAreRefusedWithTheCause) {
  expect_refusals<HotSortSelect>(
      {sizeof(HotSortSelect), 0, kCount, 0, memory(), memory(), memory(), {}, {}, {}, memory()},
      {{[](auto& s) { s.flags = 16; }, "flags 0x10 are unknown"},
       {[](auto& s) { s.keys_out.bytes -= 4; }, "keys_out is too short"},
       {[](auto& s) { s.keys_out = s.keys_in; }, "keys_out overlaps keys_in"},
       {[](auto& s) { s.flags = HOTSORT_SELECT_POSITIONS; }, "positions_out is missing"},
       {[&](auto& s) { s.positions_out = memory(); }, "without HOTSORT_SELECT_POSITIONS"},
       {[&](auto& s) { s.values_out = memory(); }, "value_bytes 4 or 8"}});
}

TEST_F(FrameRequests, ForUniqueAreRefusedWithTheCause) {
  expect_refusals<HotSortUnique>(
      {sizeof(HotSortUnique), 0, kCount, 0, 0, 0, memory(), memory(), memory(kBytes + 4), memory()},
      {{[](auto& u) { u.flags = 16; }, "flags 0x10 are unknown"},
       {[](auto& u) { u.boundaries_out.bytes = kBytes; }, "boundaries_out is too short"},
       {[](auto& u) { u.high_bit = 8; }, "without HOTSORT_UNIQUE_BIT_RANGE"},
       {[](auto& u) { u.flags = HOTSORT_UNIQUE_BIT_RANGE, u.high_bit = 33; },
        "[0, 33) is not within"}});
}

TEST_F(FrameRequests, ForGathersAreRefusedWithTheCause) {
  expect_refusals<HotSortGather>(
      {sizeof(HotSortGather), 0, kCount, 0, memory(), memory(), memory()},
      {{[](auto& g) { g.flags = 2; }, "flags 0x2 are unknown"},
       {[](auto& g) { g.element_bytes = 6; }, "not a multiple of 4"},
       {[](auto& g) { g.element_bytes = 8; }, "elements_out is too short"},
       {[](auto& g) { g.element_bytes = 1 << 16; }, "elements_out would have 6553600000 bytes"},
       {[](auto& g) { g.elements_in.bytes = VK_WHOLE_SIZE; }, "not VK_WHOLE_SIZE"},
       {[](auto& g) { g.elements_out = g.elements_in; }, "elements_out overlaps elements_in"}});
}

TEST_F(FrameRequests, ForSeveralGathersNeedNoBarrier) {
  const HotSortMemory indices = memory();
  const HotSortGather gathers[] = {
      {sizeof(HotSortGather), 0, kCount, 0, memory(), indices, memory()},
      {sizeof(HotSortGather), 0, kCount, 12, memory(), indices, memory(kBytes * uint64_t{3})}};
  std::vector<size_t> commands_before;
  vulkan_.on_dispatch = [&] { commands_before.push_back(vulkan_.recorded_commands); };
  ASSERT_EQ(sorter_.record(vulkan_.commands(), gathers, 2), HOTSORT_SUCCESS);
  ASSERT_EQ(commands_before.size(), 2);
  EXPECT_EQ(commands_before[1] - commands_before[0], 2);  // Push constants, and the dispatch.
}

}  // namespace
}  // namespace hotsort::test
