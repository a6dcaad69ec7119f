// The runtime on a loader that fails, and the structs that it hands to Vulkan.
#include <gmock/gmock.h>

#include "gen/plan/encode.h"
#include "tests/support/lavapipe.h"
#include "tests/support/mock_vulkan.h"
#include "tests/support/shell.h"

namespace hotsort::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

VkPipelineCache cache_of(MockVulkan& vulkan) { return reinterpret_cast<VkPipelineCache>(&vulkan); }

class Loader : public testing::Test {
 protected:
  // Makes a sorter, records with it and destroys it. Nothing may be left, whatever the result.
  HotSortResult use(MockVulkan& vulkan, uint32_t api_version = VK_API_VERSION_1_3,
                    uint32_t flags = 0) const {
    HotSortTargetInfo target_info = vulkan.target_info(bundle_);
    target_info.api_version = api_version;
    target_info.flags = flags;
    HotSortSorterInfo info = vulkan.sorter_info(target_info);
    info.pipeline_cache = cache_of(vulkan);
    HotSortSorter* sorter = nullptr;
    const HotSortResult result = hotsort_create_sorter(&info, &sorter);
    EXPECT_EQ(sorter != nullptr, result == HOTSORT_SUCCESS);
    if (sorter != nullptr) {
      const size_t allocations = vulkan.allocations;
      HotSortSort sort{sizeof sort, 0, 1000};
      sort.keys_in = sort.keys_out = {VK_NULL_HANDLE, 0x10000, 4000};
      EXPECT_EQ(hotsort_record_sort(sorter, vulkan.commands(), 1, &sort), HOTSORT_SUCCESS);
      EXPECT_GT(vulkan.recorded_commands, 0);
      EXPECT_EQ(vulkan.allocations, allocations);
    }
    hotsort_destroy_sorter(sorter);
    EXPECT_THAT(vulkan.live, IsEmpty());
    return result;
  }

 private:
  static gen::Config tiny(const std::string& base) {
    return test_config(R"({"extends": ")" + base + R"(", "bitonic": {
        "32": {"blocks": [{"rows": 2, "slabs": 2}], "stable_blocks": [{"rows": 1, "slabs": 1}]}}})");
  }

  const std::string bundle_ = make_bundle(
      {{tiny("generic/subgroup8"), tiny("generic/portable")}, {"u32"}, {"sort"}, {"bitonic"}});
};

TEST_F(Loader, MayLackAnyFunction) {
  for (const uint32_t version : {VK_API_VERSION_1_1, VK_API_VERSION_1_3}) {
    MockVulkan whole;
    ASSERT_EQ(use(whole, version), HOTSORT_SUCCESS);
    EXPECT_EQ(whole.functions_asked.contains("vkGetBufferDeviceAddressKHR"),
              version == VK_API_VERSION_1_1);
    for (const std::string& name : whole.functions_asked) {
      MockVulkan vulkan;
      vulkan.missing_function = name;
      EXPECT_EQ(use(vulkan, version), HOTSORT_ERROR_VULKAN) << name;
      EXPECT_THAT(vulkan.messages, ElementsAre(HasSubstr(name + ".")));
    }
  }
}

TEST_F(Loader, MayFailAnyAllocation) {
  MockVulkan whole;
  ASSERT_EQ(use(whole, VK_API_VERSION_1_1), HOTSORT_SUCCESS);
  ASSERT_GT(whole.allocations, 15);
  for (size_t index = 0; index < whole.allocations; ++index) {
    MockVulkan vulkan;
    vulkan.failing_allocation = index;
    EXPECT_EQ(use(vulkan, VK_API_VERSION_1_1), HOTSORT_ERROR_OUT_OF_MEMORY) << index;
    EXPECT_THAT(vulkan.messages, ElementsAre(HasSubstr("out of memory")));
  }
}

TEST(ParallelFor, MakesEachPipelineInATaskAndLeaksNothingIfOneFailsOrIsLeftOut) {
  const std::string bundle =
      make_bundle({{test_config("generic/subgroup8")}, {"u32"}, {"sort"}, {"bitonic"}});
  const auto create = [&](MockVulkan& vulkan, HotSortParallelFor parallel_for) {
    const HotSortTargetInfo target_info = vulkan.target_info(bundle);
    HotSortSorterInfo info = vulkan.sorter_info(target_info);
    info.parallel_for = parallel_for;
    const HotSortResult result = Sorter().create(info);
    EXPECT_THAT(vulkan.live, testing::IsEmpty());
    return result;
  };
  const auto backwards = [](void* user, uint32_t count, void (*task)(void*, uint32_t), void* work) {
    const MockVulkan& vulkan = *static_cast<MockVulkan*>(user);
    const size_t before = vulkan.pipelines.size();
    for (uint32_t i = count; i-- > 0;) task(work, i);
    EXPECT_EQ(vulkan.pipelines.size(), before + count);
  };
  MockVulkan serial, parallel, forgetful;
  ASSERT_EQ(create(serial, nullptr), HOTSORT_SUCCESS);
  ASSERT_EQ(create(parallel, backwards), HOTSORT_SUCCESS);
  EXPECT_EQ(parallel.pipelines.size(), serial.pipelines.size());
  for (size_t index = 0; index < parallel.allocations; ++index) {
    MockVulkan vulkan;
    vulkan.failing_allocation = index;
    EXPECT_EQ(create(vulkan, backwards), HOTSORT_ERROR_OUT_OF_MEMORY) << index;
  }
  EXPECT_EQ(create(forgetful, [](void*, uint32_t, void (*task)(void*, uint32_t),
                                 void* work) { task(work, 0); }),
            HOTSORT_ERROR_VULKAN);
}

// A batch evaluates its plan again while it records. This one asks for no scratch, and once it is
// given some, calls for a kind of job, of which a sort has none.
TEST(ForgedPlan, CannotHideAStepFromTheCheck) {
  gen::PlanBuilder sort(format::Operation::kSort, "auto", 0);
  const gen::Array scratch{sort.input(format::Input::kScratch, UINT64_MAX), 12};
  sort.when(scratch.address, [&] { sort.dispatch_kind(0, scratch, scratch); });
  gen::BundleWriter writer;
  writer.add_target(
      gen::load_config("generic/portable"), {}, {},
      {gen::encode_plan({format::Operation::kSelfTest, "", 0}, {}), gen::encode_plan(sort, {})});
  const std::string bundle = writer.bytes();

  MockVulkan vulkan;
  const HotSortTargetInfo target_info = vulkan.target_info(bundle);
  Sorter sorter;
  ASSERT_EQ(sorter.create(vulkan.sorter_info(target_info)), HOTSORT_SUCCESS);
  HotSortSort sorts[2] = {{sizeof(HotSortSort)}, {sizeof(HotSortSort)}};
  EXPECT_EQ(hotsort_record_sort(sorter.get(), vulkan.commands(), 2, sorts), HOTSORT_SUCCESS);
  sorts[0].scratch = {VK_NULL_HANDLE, 0x10000, 16};
  EXPECT_EQ(hotsort_record_sort(sorter.get(), vulkan.commands(), 2, sorts),
            HOTSORT_ERROR_DAMAGED_BUNDLE);
  EXPECT_EQ(vulkan.recorded_commands, 0);
}

TEST_F(Loader, GetsTheAppsCacheAndASubgroupSizeOnlyWhereVulkanAllows) {
  const auto expect = [&](bool can_require, uint32_t flags, uint32_t lanes, bool full) {
    MockVulkan vulkan;
    vulkan.device.can_require_lanes = can_require;
    ASSERT_EQ(use(vulkan, VK_API_VERSION_1_3, flags), HOTSORT_SUCCESS);
    ASSERT_FALSE(vulkan.pipelines.empty());
    EXPECT_THAT(vulkan.pipelines, testing::Each(testing::FieldsAre(lanes, full, cache_of(vulkan))));
  };
  expect(true, 0, 8, true);
  expect(false, 0, 0, true);
  expect(true, HOTSORT_TARGET_PORTABLE, 0, false);
}

// The loader hides such a driver, as MoltenVK is, from an instance that does not ask for it.
TEST(PortabilityDriver, IsFoundByTheCommandsAndTheExamples) {
  use_lavapipe();
  const Shell shell;
  shell.ok(R"(sed -e 's/"library_path"/"is_portability_driver": true, &/' )"
           R"(-e 's/"1.0.0"/"1.0.1"/' "$VK_ICD_FILENAMES" >driver.json)");
  setenv("VK_ICD_FILENAMES", shell.path("driver.json").c_str(), 1);
  const VkInstanceCreateInfo plain{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  VkInstance instance = VK_NULL_HANDLE;
  ASSERT_EQ(vkCreateInstance(&plain, nullptr, &instance), VK_ERROR_INCOMPATIBLE_DRIVER);

  EXPECT_THAT(shell.ok("hotsort devices"), HasSubstr("llvmpipe"));
  EXPECT_THAT(shell.ok("example-minimal"), HasSubstr("correctly"));
  shell.write("cloud.obj", "v 0 0 0\nv 1 1 1\n");
  shell.ok("example-splats cloud.obj out.png --width=16 --height=16");
}

constexpr uint32_t kAllFeatures =
    HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS | HOTSORT_FEATURE_SHADER_INT64 |
    HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL | HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS;

class EnableFeatures : public testing::Test {
 protected:
  HotSortResult enable(uint32_t features) {
    return hotsort_enable_features(features, &info_, &storage_);
  }
  std::vector<const VkBaseInStructure*> chain() const {
    std::vector<const VkBaseInStructure*> links;
    for (const auto* link = static_cast<const VkBaseInStructure*>(info_.pNext);
         link != nullptr && links.size() < 10; link = link->pNext) {
      links.push_back(link);
    }
    return links;
  }

  VkDeviceCreateInfo info_{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
  HotSortFeatureStorage storage_;
};

TEST_F(EnableFeatures, LinksEachStructOnceAndKeepsTheAppsFeatures) {
  VkPhysicalDeviceFeatures own{};
  own.samplerAnisotropy = VK_TRUE;
  info_.pEnabledFeatures = &own;
  std::memset(&storage_, 0xFF, sizeof storage_);
  ASSERT_EQ(enable(kAllFeatures & ~HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL), HOTSORT_SUCCESS);
  ASSERT_EQ(chain().size(), 2);
  const auto& sizes =
      *reinterpret_cast<const VkPhysicalDeviceSubgroupSizeControlFeatures*>(chain()[0]);
  const auto& addresses =
      *reinterpret_cast<const VkPhysicalDeviceBufferDeviceAddressFeatures*>(chain()[1]);
  EXPECT_FALSE(sizes.subgroupSizeControl);

  ASSERT_EQ(enable(kAllFeatures), HOTSORT_SUCCESS);
  EXPECT_EQ(chain().size(), 2);
  EXPECT_EQ(sizes.sType, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES);
  EXPECT_TRUE(sizes.subgroupSizeControl && sizes.computeFullSubgroups);
  EXPECT_EQ(addresses.sType, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES);
  EXPECT_TRUE(addresses.bufferDeviceAddress && !addresses.bufferDeviceAddressMultiDevice);
  EXPECT_TRUE(info_.pEnabledFeatures->shaderInt64 && info_.pEnabledFeatures->samplerAnisotropy);
  EXPECT_FALSE(own.shaderInt64);
}

TEST_F(EnableFeatures, UsesTheAppsVersionedStructs) {
  VkPhysicalDeviceVulkan13Features newest{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features newer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                         &newest};
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &newer};
  info_.pNext = &core;
  ASSERT_EQ(enable(kAllFeatures), HOTSORT_SUCCESS);
  EXPECT_EQ(chain().size(), 3);
  EXPECT_EQ(info_.pEnabledFeatures, nullptr);
  EXPECT_TRUE(core.features.shaderInt64 && newer.bufferDeviceAddress);
  EXPECT_TRUE(newest.subgroupSizeControl && newest.computeFullSubgroups);
}

TEST_F(EnableFeatures, ChangesNothingForNoFeaturesOrBadArguments) {
  EXPECT_EQ(enable(0), HOTSORT_SUCCESS);
  EXPECT_EQ(enable(kAllFeatures | 1U << 31), HOTSORT_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(hotsort_enable_features(1, nullptr, &storage_), HOTSORT_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(hotsort_enable_features(1, &info_, nullptr), HOTSORT_ERROR_INVALID_ARGUMENT);
  EXPECT_THAT(chain(), IsEmpty());
  EXPECT_EQ(info_.pEnabledFeatures, nullptr);
}

}  // namespace
}  // namespace hotsort::test
