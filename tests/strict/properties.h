// What the strict device says of itself. Every shipped config fits it.
#pragma once

#include <vulkan/vulkan_core.h>

namespace hotsort::strict {

constexpr uint32_t kUsualLanes = 32;

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties);
void get_all_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* all);
void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* all);
void get_queue_families(VkPhysicalDevice device, uint32_t* count,
                        VkQueueFamilyProperties* families);
void get_memory_types(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory);

}  // namespace hotsort::strict
