// The bitonic kernels in many shapes, against the CPU reference.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/hard_inputs.h"
#include "tests/support/lavapipe.h"
#include "tools/harness/plans.h"
#include "tools/harness/random.h"
#include "tools/harness/runtime_error.h"
#include "tools/operations/sort/case.h"

namespace hotsort::test {
namespace {

using testing::HasSubstr;

struct Shape {
  std::string name;
  std::string config;
  std::string type;
};

// `blocks` serves every width, and the stable block is small, to compile quickly.
std::string config_with(const std::string& device, const std::string& blocks) {
  const std::string section =
      concat(R"({"stable_blocks": [{"rows": 3, "slabs": 2}], "blocks": )", blocks, "}");
  return concat(R"({"format": 1, "name": "test", "device": {)", device, R"(}, "bitonic": {"32": )",
                section, R"(, "64": )", section, R"(, "96": )", section, R"(, "128": )", section,
                "}}");
}

const std::vector<Shape> kShapes = {
    {"subgroup4", "generic/subgroup4", "u32"},
    {"subgroup8", "generic/subgroup8", "u32+u32"},
    {"subgroup16", "generic/subgroup16", "u64"},
    {"portable", "generic/portable", "u32"},
    {"one_row_one_slab", config_with(R"("lanes": 4)", R"([{"rows": 1, "slabs": 1}])"), "u64+u64"},
    {"odd_shape_in_rounds",
     config_with(R"("lanes": 8)", R"([{"rows": 5, "slabs": 3, "shared_rows": 2}])"), "u64+u32"},
    {"more_slabs_than_rows",
     config_with(R"("lanes": 16, "max_invocations": 256)", R"([{"rows": 2, "slabs": 11}])"),
     "u32+u64"},
    {"tiers_unrolled_native_int64",
     config_with(
         R"("lanes": 8, "int64": true)",
         R"([{"up_to": 700, "rows": 2, "slabs": 4, "unroll": true, "clean": {"rows": 1, "slabs": 2}},
                     {"rows": 6, "slabs": 4, "shared_rows": 4, "clean": {"rows": 2, "slabs": 6, "unroll": true},
                      "merge": {"lanes": 4, "rows": 4, "slabs": 2, "shared_rows": 2}}])"),
     "u64"},
    {"emulated32",
     config_with(R"("lanes": 32, "subgroups": "emulated")",
                 R"([{"rows": 7, "slabs": 3, "shared_rows": 4}])"),
     "u32"},
    {"emulated32_pairs",
     config_with(R"("lanes": 32, "subgroups": "emulated")", R"([{"rows": 1, "slabs": 2}])"),
     "u32+u32"},
    {"emulated64",
     config_with(R"("lanes": 64, "subgroups": "emulated")", R"([{"rows": 2, "slabs": 2}])"),
     "u64+u32"},
};

class Bitonic : public testing::TestWithParam<Shape> {};

TEST_P(Bitonic, MatchesTheReference) {
  const Rig rig(GetParam().config);
  const ReadySorter sorter = rig.sorter(GetParam().type, "bitonic");
  rig.check(sorter, 20'000, 60);
  check_lane_patterns(rig.gpu(), sorter, sorter.target.block_count);
}

INSTANTIATE_TEST_SUITE_P(Shapes, Bitonic, testing::ValuesIn(kShapes),
                         [](const auto& info) { return info.param.name; });

// Blocks of four keys, so that the grid folds, and each doubling takes many half_merges.
TEST(BitonicPlan, SortsWithMoreWorkgroupsThanOneAxisHolds) {
  const Rig rig(config_with(R"("lanes": 4)", R"([{"rows": 1, "slabs": 1}])"));
  const ReadySorter sorter = rig.sorter("u32", "bitonic");
  constexpr size_t kCount = 4 * 65'537;
  format::Inputs inputs;
  inputs[format::Input::kCount] = kCount;
  ASSERT_GT(evaluate_plan(sorter.plan(), inputs).dispatches.front().grid[1], 1);
  check_sorts(rig.gpu(), sorter, {{HOTSORT_KEY_U32, Column::generate(4, kCount, scramble)}});
}

TEST(BitonicPlan, RefusesWhatANetworkCannotKeepStable) {
  const Rig rig;
  const ReadySorter sorter = rig.sorter("u32+u32", "auto");
  const auto refusal = [&](uint32_t count, uint32_t flags, uint32_t high_bit = 0) {
    auto sort = sized<HotSortSort>();
    sort.count = count;
    sort.flags = flags | HOTSORT_SORT_NO_SCRATCH | (high_bit != 0 ? HOTSORT_SORT_BIT_RANGE : 0);
    sort.high_bit = high_bit;
    VkDeviceSize bytes = 1;
    return error_of([&] {
      check_runtime(sorter.sorter.scratch_bytes(sort, bytes));
      EXPECT_EQ(bytes, 0);
    });
  };
  const uint32_t block = sorter.target.block_count;
  constexpr uint32_t kPositionsOnly = HOTSORT_SORT_ARGSORT | HOTSORT_SORT_NO_KEY_OUTPUT;
  EXPECT_EQ(refusal(block, 0, 9), "no error");
  EXPECT_EQ(refusal(block, kPositionsOnly), "no error");
  EXPECT_EQ(refusal(1 << 29, HOTSORT_SORT_TIES_BY_VALUE), "no error");
  EXPECT_EQ(refusal(1 << 29, HOTSORT_SORT_ARGSORT, 9), "no error");
  EXPECT_THAT(refusal(block + 1, 0), HasSubstr(concat("pairs stable beyond one block of ", block)));
  EXPECT_THAT(refusal(block + 1, HOTSORT_SORT_TIES_BY_VALUE, 9), HasSubstr("bit range stable"));
  EXPECT_THAT(refusal(block + 1, 0), HasSubstr("hotsort-gen --algorithms=bitonic,radix"));
  EXPECT_THAT(refusal(block + 1, kPositionsOnly), HasSubstr("needs the key output"));
}

}  // namespace
}  // namespace hotsort::test
