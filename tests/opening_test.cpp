// The short way in: a sorter from an existing device, what it tells, and its debug labels.
#include <gmock/gmock.h>

#include "tests/support/lavapipe.h"
#include "tests/support/mock_vulkan.h"

namespace hotsort::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Opening : public testing::Test {
 protected:
  static std::string bundle_of(const std::vector<std::string>& types,
                               const std::vector<std::string>& operations = {"sort"}) {
    return make_bundle({{test_config("generic/subgroup8"), test_config("generic/portable")},
                        types,
                        operations,
                        {"radix"}});
  }
  HotSortResult open(const std::string& bundle) {
    return sorter_.open(device_, bundle.data(), bundle.size());
  }
  std::string refusal(const std::string& bundle) {
    EXPECT_NE(open(bundle), HOTSORT_SUCCESS);
    EXPECT_EQ(sorter_.get(), nullptr);
    return vulkan_.messages.back();
  }
  HotSortTarget target() const {
    auto target = sized<HotSortTarget>();
    EXPECT_EQ(sorter_.target(target), HOTSORT_SUCCESS);
    return target;
  }
  HotSortResult record(uint32_t key_type, uint32_t count) {
    HotSortSort sort =
        hotsort_sort_in_place(key_type, count, {{}, 1 << 20, 8000}, {{}, 2 << 20, 4000});
    sort.scratch = {{}, 1 << 30, 1 << 30};
    return sorter_.record(vulkan_.commands(), &sort);
  }

  MockVulkan vulkan_;
  HotSortDevice device_ = vulkan_.made_device();
  Sorter sorter_;
};

TEST_F(Opening, TakesTheBundlesWidthsAndOperations) {
  ASSERT_EQ(open(bundle_of({"u64+u32"}, {"sort", "gather"})), HOTSORT_SUCCESS);
  EXPECT_EQ(record(HOTSORT_KEY_F64, 1000), HOTSORT_SUCCESS);
  EXPECT_EQ(record(HOTSORT_KEY_F32, 1000), HOTSORT_ERROR_INVALID_ARGUMENT);
  const auto gather = sized<HotSortGather>();
  EXPECT_EQ(sorter_.record(vulkan_.commands(), &gather), HOTSORT_SUCCESS);
  const auto scan = sized<HotSortScan>();
  EXPECT_EQ(sorter_.record(vulkan_.commands(), &scan), HOTSORT_ERROR_INVALID_ARGUMENT);
  EXPECT_THAT(vulkan_.messages.back(), HasSubstr("without HOTSORT_OPERATION_SCAN"));

  EXPECT_EQ(open(bundle_of({"f16"}, {"top-k"})), HOTSORT_SUCCESS);
  EXPECT_THAT(refusal(bundle_of({"u32+u32", "u64+u32"})), HasSubstr("several widths"));
  EXPECT_THAT(refusal("no bundle"), HasSubstr("damaged"));
}

TEST_F(Opening, UsesOnlyTheFeaturesThatAreOn) {
  const std::string bundle = bundle_of({"u32+u32"});
  ASSERT_EQ(open(bundle), HOTSORT_SUCCESS);
  EXPECT_STREQ(target().config_name, "generic/subgroup8");

  device_.enabled_features = HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS;
  ASSERT_EQ(open(bundle), HOTSORT_SUCCESS);
  EXPECT_STREQ(target().config_name, "generic/portable");
  EXPECT_THAT(target().portable_reason, HasSubstr("computeFullSubgroups, which was not enabled"));

  device_.enabled_features = 0;
  EXPECT_THAT(refusal(bundle), HasSubstr("bufferDeviceAddress, which was not enabled"));
}

TEST_F(Opening, NamesWhatIsNull) {
  const std::string bundle = bundle_of({"u32+u32"});
  const auto without = [&](auto member) {
    device_ = vulkan_.made_device();
    device_.*member = {};
    return refusal(bundle);
  };
  EXPECT_EQ(without(&HotSortDevice::get_instance_proc_addr), "get_instance_proc_addr is null.");
  EXPECT_EQ(without(&HotSortDevice::instance), "instance is null.");
  EXPECT_EQ(without(&HotSortDevice::physical_device), "physical_device is null.");
  EXPECT_EQ(without(&HotSortDevice::device), "device is null.");
  EXPECT_THAT(without(&HotSortDevice::size), HasSubstr("HotSortDevice::size is 0"));
  device_ = vulkan_.made_device();
  EXPECT_EQ(sorter_.open(device_, nullptr, 0), HOTSORT_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(vulkan_.messages.back(), "bundle is null.");
  EXPECT_EQ(hotsort_open_sorter(&device_, bundle.data(), bundle.size(), nullptr),
            HOTSORT_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(vulkan_.messages.back(), "The argument sorter is null.");
}

TEST_F(Opening, TellsTheUsageOfBuffers) {
  constexpr VkBufferUsageFlags kAddress = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  constexpr VkBufferUsageFlags kIndirect = kAddress | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  ASSERT_EQ(open(bundle_of({"u32"}, {"sort", "segmented"})), HOTSORT_SUCCESS);
  EXPECT_EQ(sorter_.buffer_usage(HOTSORT_OPERATION_SORT), kAddress);
  EXPECT_EQ(sorter_.buffer_usage(HOTSORT_OPERATION_SEGMENTED_SORT), kIndirect);
  EXPECT_EQ(sorter_.buffer_usage(), kIndirect);
}

TEST_F(Opening, LabelsOnlyWhatItRecordsAndOnlyIfAsked) {
  const std::string bundle = bundle_of({"u32+u32"});
  ASSERT_EQ(open(bundle), HOTSORT_SUCCESS);
  EXPECT_EQ(record(0, 1000), HOTSORT_SUCCESS);
  EXPECT_THAT(vulkan_.object_names, IsEmpty());

  device_.sorter_flags = HOTSORT_SORTER_DEBUG_LABELS;
  vulkan_.pipelines.clear();
  ASSERT_EQ(open(bundle), HOTSORT_SUCCESS);
  EXPECT_EQ(vulkan_.object_names.size(), vulkan_.pipelines.size());
  EXPECT_THAT(vulkan_.object_names, Contains(testing::StartsWith("HotSort one_tile")));
  EXPECT_EQ(record(0, 0), HOTSORT_SUCCESS);
  EXPECT_EQ(record(0, 1001), HOTSORT_ERROR_INVALID_ARGUMENT);
  EXPECT_THAT(vulkan_.labels, IsEmpty());
  EXPECT_EQ(record(0, 1000), HOTSORT_SUCCESS);
  EXPECT_THAT(vulkan_.labels, ElementsAre("HotSort sort", "end"));

  vulkan_.missing_function = "vkCmdBeginDebugUtilsLabelEXT";
  ASSERT_EQ(open(bundle), HOTSORT_SUCCESS);
  EXPECT_EQ(record(0, 1000), HOTSORT_SUCCESS);
  EXPECT_EQ(vulkan_.labels.size(), 2);

  device_.sorter_flags = 16;
  EXPECT_THAT(refusal(bundle), HasSubstr("flags 0x10 are unknown"));
}

TEST_F(Opening, TakesRecordsOnlyOf32BitPairs) {
  const std::string bundle = bundle_of({"u32+u32"});
  device_.sorter_flags = HOTSORT_SORTER_VALUE_FIRST;
  EXPECT_THAT(refusal(bundle), HasSubstr("needs HOTSORT_SORTER_RECORDS"));
  device_.sorter_flags = HOTSORT_SORTER_RECORDS;
  EXPECT_THAT(refusal(bundle_of({"u32"})), HasSubstr("4-byte values, not u32."));

  ASSERT_EQ(open(bundle), HOTSORT_SUCCESS);
  const auto refusal_of = [&](HotSortMemory records, HotSortMemory values, uint32_t flags) {
    HotSortSort sort = hotsort_sort_in_place(0, 1000, records, values);
    sort.flags = flags;
    sort.scratch = {{}, 1 << 30, 1 << 30};
    return sorter_.record(vulkan_.commands(), &sort) == HOTSORT_SUCCESS ? ""
                                                                        : vulkan_.messages.back();
  };
  EXPECT_EQ(refusal_of({{}, 1 << 20, 8000}, {}, 0), "");
  EXPECT_THAT(refusal_of({{}, 1 << 20, 7999}, {}, 0), HasSubstr("needs 8000"));
  EXPECT_THAT(refusal_of({{}, 4100, 8000}, {}, 0), HasSubstr("not aligned to 8"));
  EXPECT_THAT(refusal_of({{}, 1 << 20, 8000}, {{}, 2 << 20, 4000}, 0), HasSubstr("must be zeroed"));
  EXPECT_THAT(refusal_of({{}, 1 << 20, 8000}, {}, HOTSORT_SORT_ARGSORT),
              HasSubstr("no HOTSORT_SORT_ARGSORT"));
}

TEST(Results, HaveNames) {
  EXPECT_STREQ(hotsort_result_name(HOTSORT_ERROR_DEVICE_UNFIT), "HOTSORT_ERROR_DEVICE_UNFIT");
  std::set<std::string> names;
  for (HotSortResult result = -1; result <= HOTSORT_ERROR_VULKAN; ++result)
    EXPECT_TRUE(names.insert(hotsort_result_name(result)).second) << result;
}

}  // namespace
}  // namespace hotsort::test
