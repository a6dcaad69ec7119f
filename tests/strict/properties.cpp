#include "tests/strict/properties.h"

#include "tests/strict/machine.h"
#include "tests/support/find_link.h"

namespace hotsort::strict {

void get_properties(VkPhysicalDevice /*device*/, VkPhysicalDeviceProperties* properties) {
  *properties = {VK_API_VERSION_1_3,       0, 0, 0, VK_PHYSICAL_DEVICE_TYPE_CPU,
                 "HotSort's strict device"};
  VkPhysicalDeviceLimits& limits = properties->limits;
  limits.maxComputeWorkGroupInvocations = limits.maxComputeWorkGroupSize[0] = 1024;
  limits.maxComputeSharedMemorySize = 65536;
  limits.maxPushConstantsSize = kPushWords * 4;
  limits.maxPerStageDescriptorStorageBuffers = limits.maxDescriptorSetStorageBuffers = 16;
  limits.maxStorageBufferRange = 1 << 27;
  limits.maxImageDimension2D = 4096;
  for (uint32_t& axis : limits.maxComputeWorkGroupCount) axis = kMaxGridAxis;
}

void get_all_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* all) {
  get_properties(device, &all->properties);
  if (auto* subgroups = test::find_link<VkPhysicalDeviceSubgroupProperties>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES)) {
    subgroups->subgroupSize = kUsualLanes;
    subgroups->supportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
    subgroups->supportedOperations =
        VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
        VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  }
  if (auto* sizes = test::find_link<VkPhysicalDeviceSubgroupSizeControlProperties>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES)) {
    sizes->minSubgroupSize = 4;
    sizes->maxSubgroupSize = 64;
    sizes->maxComputeWorkgroupSubgroups = 256;
    sizes->requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
  }
}

void get_features(VkPhysicalDevice /*device*/, VkPhysicalDeviceFeatures2* all) {
  all->features = {.shaderInt64 = VK_TRUE};
  if (auto* addresses = test::find_link<VkPhysicalDeviceBufferDeviceAddressFeatures>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES)) {
    addresses->bufferDeviceAddress = VK_TRUE;
  }
  if (auto* sizes = test::find_link<VkPhysicalDeviceSubgroupSizeControlFeatures>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES)) {
    sizes->subgroupSizeControl = sizes->computeFullSubgroups = VK_TRUE;
  }
}

void get_queue_families(VkPhysicalDevice /*device*/, uint32_t* count,
                        VkQueueFamilyProperties* families) {
  *count = 1;
  if (families != nullptr) *families = {VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, 1};
}

void get_memory_types(VkPhysicalDevice /*device*/, VkPhysicalDeviceMemoryProperties* memory) {
  constexpr VkMemoryPropertyFlags kAll = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                         VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                         VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  *memory = {1, {{kAll, 0}}, 1, {{VkDeviceSize{1} << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
}

}  // namespace hotsort::strict
