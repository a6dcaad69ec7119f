// A Vulkan loader with one device that has any limits. It runs nothing, keeps count of what is made
// and recorded, and fails where a test tells it to. A misuse of Vulkan ends the process.
#pragma once

#include <hotsort/hotsort.h>

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace hotsort::test {

struct MockDevice {
  uint32_t vendor_id = 0;
  uint32_t device_id = 0;
  uint32_t invocations = 1024;
  uint32_t shared_bytes = 32768;
  uint32_t lanes = 8;
  // These three are VK_EXT_subgroup_size_control's, which the device lacks if `max_lanes` is 0.
  uint32_t min_lanes = 8;
  uint32_t max_lanes = 8;
  uint32_t max_subgroups = 64;
  bool can_require_lanes = true;
  bool int64 = true;
  bool addresses = true;
  uint32_t api_version = VK_API_VERSION_1_3;
  VkSubgroupFeatureFlags subgroup_operations = 0xFF;
  uint32_t driver_id = 0;
  bool portability_subset = false;
  VkPhysicalDeviceType type = VK_PHYSICAL_DEVICE_TYPE_OTHER;
  uint32_t size_control_version = 2;
  // The extensions that count multiprocessors, each with the number that it reports.
  std::map<std::string, uint32_t> multiprocessors = {};
  uint32_t arm_cores_version = 2;
  uint32_t storage_buffers = 16;
};

class MockVulkan {
 public:
  struct Pipeline {
    uint32_t required_lanes;  // 0 if it asks for none.
    bool full_subgroups;
    VkPipelineCache cache;
  };

  explicit MockVulkan(const MockDevice& device = {});
  MockVulkan(const MockVulkan&) = delete;
  MockVulkan& operator=(const MockVulkan&) = delete;

  // For u32 sorts from `bundle`, which must outlive the result. Errors go to `messages`.
  HotSortTargetInfo target_info(std::string_view bundle);
  // With an allocator whose blocks count among `live`.
  HotSortSorterInfo sorter_info(const HotSortTargetInfo& target_info);
  // With every feature on.
  HotSortDevice made_device();
  VkCommandBuffer commands() { return reinterpret_cast<VkCommandBuffer>(this); }

  MockDevice device;
  std::string missing_function;  // The loader answers null to this name.
  // The allocation with this index fails. Host blocks and Vulkan objects are counted together.
  size_t failing_allocation = SIZE_MAX;

  std::set<std::string> functions_asked;
  size_t allocations = 0;
  std::set<void*> live;  // Made, and not yet destroyed.
  std::vector<Pipeline> pipelines;
  size_t recorded_commands = 0;
  size_t addresses_asked = 0;
  std::vector<std::string> messages;
  std::set<VkDescriptorSet> written_sets;
  std::vector<std::string> object_names;
  std::vector<std::string> labels;  // Each that began, and "end" for each end.

  using Words = std::vector<uint32_t>;
  std::map<void*, Words> spirv;  // Of each module and pipeline.
  VkPipeline bound = VK_NULL_HANDLE;
  Words pushed;
  std::function<void()> on_dispatch = [] {};

 private:
  VkAllocationCallbacks allocator_;
};

}  // namespace hotsort::test
