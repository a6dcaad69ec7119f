// hotsort_enable_features. Vulkan forbids chaining a feature's own struct beside the versioned one
// that also holds it, so ours are linked only where the app has neither.
#include <hotsort/hotsort.h>

namespace {

struct Storage {
  VkPhysicalDeviceFeatures core;
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses;
  VkPhysicalDeviceSubgroupSizeControlFeatures sizes;
};
static_assert(sizeof(Storage) <= sizeof(HotSortFeatureStorage));

template <class Struct>
Struct* find(const VkDeviceCreateInfo& info, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(const_cast<void*>(info.pNext));
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Struct*>(link);
}

template <class Struct>
Struct& find_or_link(VkDeviceCreateInfo& info, VkStructureType type, Struct& spare) {
  if (auto* found = find<Struct>(info, type)) return *found;
  spare = {type, const_cast<void*>(info.pNext)};
  info.pNext = &spare;
  return spare;
}

VkPhysicalDeviceFeatures& core_features(VkDeviceCreateInfo& info, VkPhysicalDeviceFeatures& spare) {
  constexpr VkStructureType kType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  if (auto* all = find<VkPhysicalDeviceFeatures2>(info, kType)) return all->features;
  spare = info.pEnabledFeatures != nullptr ? *info.pEnabledFeatures : VkPhysicalDeviceFeatures{};
  info.pEnabledFeatures = &spare;
  return spare;
}

template <class Struct>
void enable_subgroups(uint32_t features, Struct& holder) {
  if (features & HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL) holder.subgroupSizeControl = VK_TRUE;
  if (features & HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS) holder.computeFullSubgroups = VK_TRUE;
}

}  // namespace

HotSortResult hotsort_enable_features(uint32_t features, VkDeviceCreateInfo* device_info,
                                      HotSortFeatureStorage* storage) {
  constexpr uint32_t kSubgroups =
      HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL | HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS;
  constexpr uint32_t kKnown =
      HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS | HOTSORT_FEATURE_SHADER_INT64 | kSubgroups;
  if (device_info == nullptr || storage == nullptr || (features & ~kKnown)) {
    return HOTSORT_ERROR_INVALID_ARGUMENT;
  }
  VkDeviceCreateInfo& info = *device_info;
  // Left uninitialized: an earlier call with the same storage may have linked parts of it.
  Storage& spare = *reinterpret_cast<Storage*>(storage);

  if (features & HOTSORT_FEATURE_SHADER_INT64)
    core_features(info, spare.core).shaderInt64 = VK_TRUE;
  if (features & HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS) {
    if (auto* versioned = find<VkPhysicalDeviceVulkan12Features>(
            info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)) {
      versioned->bufferDeviceAddress = VK_TRUE;
    } else {
      find_or_link(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
                   spare.addresses)
          .bufferDeviceAddress = VK_TRUE;
    }
  }
  if (features & kSubgroups) {
    if (auto* versioned = find<VkPhysicalDeviceVulkan13Features>(
            info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)) {
      enable_subgroups(features, *versioned);
    } else {
      enable_subgroups(
          features,
          find_or_link(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES,
                       spare.sizes));
    }
  }
  return HOTSORT_SUCCESS;
}
