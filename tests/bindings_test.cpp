// Every operation through bindings, on real kernels.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tests/support/small_segments.h"
#include "tools/harness/npy.h"

namespace hotsort::test {
namespace {

using format::Operation;
using testing::HasSubstr;

const GpuOptions kNoFeatures{.features = 0};

struct Line {
  const char* config;
  Rig::Driver driver;
  Operation operation;
  const char* type;
  uint32_t max_count;
};

class Bindings : public testing::TestWithParam<Line> {};

TEST_P(Bindings, GiveTheReferenceResults) {
  const auto [config, driver, operation, type, max_count] = GetParam();
  const Rig rig(config, driver,
                driver == Rig::kLavapipe ? kNoFeatures : GpuOptions{.bindings = true});
  const ReadySorter sorter = rig.sorter(type, operation);
  EXPECT_GT(sorter.target.storage_buffers, 0);
  rig.check(sorter, max_count, 6);
}

std::string name_of_line(const testing::TestParamInfo<Line>& info) {
  return test_name(
      concat(format::name_of(info.param.operation), " ", info.param.type, " ", info.param.config));
}

INSTANTIATE_TEST_SUITE_P(
    Strict, Bindings,
    testing::Values(
        Line{"generic/subgroup32", Rig::kStrictDevice, Operation::kSort, "u32+u32", 40'000},
        Line{"generic/subgroup32", Rig::kStrictDevice, Operation::kRunTable, "u64", 5000},
        Line{"generic/subgroup32", Rig::kStrictDevice, Operation::kGather, "u32", 5000},
        Line{"generic/subgroup32", Rig::kStrictDevice, Operation::kScan, "u32", 20'000},
        Line{"nvidia/hopper", Rig::kStrictDevice, Operation::kSelect, "u32+u32", 20'000},
        Line{"nvidia/hopper", Rig::kStrictDevice, Operation::kUnique, "u64", 20'000}),
    name_of_line);

INSTANTIATE_TEST_SUITE_P(
    Slow, Bindings,
    testing::Values(Line{"generic/portable", Rig::kLavapipe, Operation::kSort, "u32+u32", 40'000},
                    Line{"generic/portable", Rig::kLavapipe, Operation::kTopKImages, "f32", 3000},
                    Line{"nvidia/hopper", Rig::kStrictDevice, Operation::kSort, "u64+u32", 20'000},
                    Line{"generic/subgroup32", Rig::kStrictDevice, Operation::kSegmentedSort,
                         "u32+u32", 8000},
                    Line{"generic/subgroup32", Rig::kStrictDevice, Operation::kTopK, "f16", 8000}),
    name_of_line);

TEST(BindingsOfSegments, TakeGridsFromTheDevice) {
  const Rig rig(small_segments_config("generic/subgroup8"), Rig::kStrictDevice, {.bindings = true});
  rig.check(rig.sorter("u32", Operation::kSegmentedSort), 4000, 10);
}

// Between guards all arrays share a buffer. The commands give each its own.
TEST(BindingsCommand, SortsOnAPlainDeviceAndRefusesJobs) {
  use_lavapipe();
  const Shell shell;
  const auto npy = [](const std::vector<uint64_t>& words) {
    return npy_bytes({'u', {words.size()}, {4, words}});
  };
  shell.write("keys.npy", npy({7, 2, 7, 1}));
  shell.write("values.npy", npy({0, 1, 2, 3}));
  shell.ok(
      "hotsort sort keys.npy -o k.npy --values values.npy --values-out v.npy --device-count=3 "
      "--algorithm=radix --addressing=bindings");
  EXPECT_EQ(shell.read("k.npy"), npy({2, 7, 7, 1}));
  EXPECT_EQ(shell.read("v.npy"), npy({1, 0, 2, 3}));

  shell.ok("hotsort-gen generic/portable --ops=gather --addressing=bindings -o bound.hsb");
  EXPECT_THAT(shell.ok("hotsort inspect bound.hsb"),
              testing::AllOf(HasSubstr("4 storage buffers"),
                             testing::Not(HasSubstr("bufferDeviceAddress"))));
  EXPECT_THAT(shell.ok("hotsort check --target=bound.hsb --cases=3 --max-count=1000"),
              HasSubstr("All 1 checks passed"));
  EXPECT_THAT(
      shell.refused("hotsort-gen generic/portable --ops=jobs --addressing=bindings -o j.hsb"),
      HasSubstr("cannot go with bindings"));
}

}  // namespace
}  // namespace hotsort::test
