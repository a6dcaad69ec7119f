// 16-bit keys, records and NumPy's float order, through each algorithm's kernels.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tools/operations/sort/case.h"

namespace hotsort::test {
namespace {

// Small tiers, so that small counts reach the sample sort's sure path, and then the prefix sort.
std::string small_config(bool looks_back) {
  const char* tiers = R"([{"up_to": 1500, "split": {"invocations": 64}, "finish": {"rows": 2}}])";
  return concat(R"({"extends": "generic/subgroup32", "device": {"forward_progress": )",
                looks_back ? "true" : "false", R"(}, "partition": {"32": )", tiers, R"(, "64": )",
                tiers, R"(, "96": )", tiers, R"(, "prefix": {"invocations": 64, "rows": 4,
                "long_tile": {"rows": 8}, "test": {"skip_digits": 3}}}})");
}

struct ElementLine {
  const char* type;
  const char* algorithm;  // Or "segmented".
  bool looks_back = true;
  bool bindings = false;
};

class Elements : public testing::TestWithParam<ElementLine> {};

TEST_P(Elements, GiveTheReferenceResults) {
  const auto [type, algorithm, looks_back, bindings] = GetParam();
  const Rig rig(small_config(looks_back), Rig::kStrictDevice, {.bindings = bindings});
  const bool segmented = std::string_view(algorithm) == "segmented";
  rig.check(
      segmented ? rig.sorter(type, format::Operation::kSegmentedSort) : rig.sorter(type, algorithm),
      segmented ? 40'000 : 12'000, segmented ? 10 : 30);
}

std::string name_of_elements(const testing::TestParamInfo<ElementLine>& info) {
  return test_name(concat(info.param.type, " ", info.param.algorithm));
}

INSTANTIATE_TEST_SUITE_P(Strict, Elements,
                         testing::Values(ElementLine{"u16+u32", "auto"},
                                         ElementLine{"f32+u32/numpy/value-first", "auto"},
                                         ElementLine{"f32+u32/numpy", "auto"}),
                         name_of_elements);

INSTANTIATE_TEST_SUITE_P(
    Slow, Elements,
    testing::Values(ElementLine{"f16/numpy", "auto", false, true}, ElementLine{"u16+u64", "radix"},
                    ElementLine{"f32/numpy", "auto"}, ElementLine{"f64/numpy", "partition"},
                    ElementLine{"u32+u32/records", "radix", false, true},
                    ElementLine{"u16", "segmented"}, ElementLine{"f16+u32/numpy", "segmented"},
                    ElementLine{"f32+u32/numpy/records", "segmented"}),
    name_of_elements);

TEST(NumPyOrder, TiesTheZerosAndTheNaNsAndKeepsTheirBits) {
  const Rig rig(small_config(true), Rig::kStrictDevice);
  const std::vector<uint64_t> keys = {0xFFC00001, 0,          0x7F800000, 0x80000000,
                                      0x7FC00000, 0x80000001, 0,          0x7F800001};
  const auto positions = [&](const char* type, uint32_t flags) {
    const SortResult sorted =
        run_sort(rig.gpu(), rig.sorter(type),
                 {HOTSORT_KEY_F32, {4, keys}, {}, flags | HOTSORT_SORT_ARGSORT});
    std::vector<uint64_t> found;
    for (size_t i = 0; i < keys.size(); ++i)
      EXPECT_EQ(sorted.keys[i], keys.at(found.emplace_back(sorted.values[i])));
    return found;
  };
  EXPECT_THAT(positions("f32+u32/numpy", 0), testing::ElementsAre(5, 1, 3, 6, 2, 0, 4, 7));
  EXPECT_THAT(positions("f32+u32/numpy", HOTSORT_SORT_DESCENDING),
              testing::ElementsAre(0, 4, 7, 2, 1, 3, 6, 5));
  EXPECT_THAT(positions("f32+u32", 0), testing::ElementsAre(5, 3, 1, 6, 2, 7, 4, 0));
}

}  // namespace
}  // namespace hotsort::test
