// The Vulkan functions that the runtime calls, all found through the app's own loader entry.
#pragma once

#include "runtime/core/report.h"

#define HOTSORT_INSTANCE_1_0_FUNCTIONS(F) \
  F(vkGetPhysicalDeviceProperties)        \
  F(vkEnumerateDeviceExtensionProperties) \
  F(vkGetDeviceProcAddr)

#define HOTSORT_INSTANCE_1_1_FUNCTIONS(F) \
  F(vkGetPhysicalDeviceProperties2)       \
  F(vkGetPhysicalDeviceFeatures2)

#define HOTSORT_DEVICE_FUNCTIONS(F) \
  F(vkCreateDescriptorSetLayout)    \
  F(vkDestroyDescriptorSetLayout)   \
  F(vkUpdateDescriptorSets)         \
  F(vkCreatePipelineLayout)         \
  F(vkDestroyPipelineLayout)        \
  F(vkCreateShaderModule)           \
  F(vkDestroyShaderModule)          \
  F(vkCreateComputePipelines)       \
  F(vkDestroyPipeline)              \
  F(vkCmdBindPipeline)              \
  F(vkCmdBindDescriptorSets)        \
  F(vkCmdPushConstants)             \
  F(vkCmdDispatch)                  \
  F(vkCmdDispatchIndirect)          \
  F(vkCmdPipelineBarrier)

#define HOTSORT_DEBUG_FUNCTIONS(F) \
  F(vkSetDebugUtilsObjectNameEXT)  \
  F(vkCmdBeginDebugUtilsLabelEXT)  \
  F(vkCmdEndDebugUtilsLabelEXT)

namespace hotsort::runtime {

// Success if `result` is.
HotSortResult check(const Reporter& reporter, VkResult result, const char* function);

#define HOTSORT_DECLARE(name) PFN_##name name = nullptr;

struct InstanceFunctions {
  HOTSORT_INSTANCE_1_0_FUNCTIONS(HOTSORT_DECLARE)
  HOTSORT_INSTANCE_1_1_FUNCTIONS(HOTSORT_DECLARE)

  HotSortResult load_1_0(const Reporter& reporter, PFN_vkGetInstanceProcAddr find,
                         VkInstance handle);
  HotSortResult load_1_1(const Reporter& reporter, PFN_vkGetInstanceProcAddr find,
                         VkInstance handle);
};

// The app's device, with its functions and its allocator.
struct Device {
  VkDevice handle = VK_NULL_HANDLE;
  VkAllocationCallbacks callbacks = {};
  HOTSORT_DEVICE_FUNCTIONS(HOTSORT_DECLARE)
  HOTSORT_DECLARE(vkGetBufferDeviceAddress)
  HOTSORT_DEBUG_FUNCTIONS(HOTSORT_DECLARE)  // Null unless wanted and there.

  HotSortResult load(const Reporter& reporter, PFN_vkGetDeviceProcAddr find);
  HotSortResult load_addresses(const Reporter& reporter, PFN_vkGetDeviceProcAddr find,
                               uint32_t api_version);
  void load_debug_utils(PFN_vkGetInstanceProcAddr find, VkInstance instance);

  const VkAllocationCallbacks* allocator() const {
    return callbacks.pfnAllocation != nullptr ? &callbacks : nullptr;
  }
};

#undef HOTSORT_DECLARE

// Zeroed host memory from the app's allocator, or from malloc if that is null.
class HostBlock {
 public:
  explicit HostBlock(const VkAllocationCallbacks* allocator) : allocator_(allocator) {}
  HostBlock(const HostBlock&) = delete;
  HostBlock& operator=(const HostBlock&) = delete;
  ~HostBlock() { free(allocator_, data_); }

  HotSortResult allocate(const Reporter& reporter, size_t bytes, VkSystemAllocationScope scope);
  template <class T>
  T* as() const {
    return static_cast<T*>(data_);
  }
  // Hands the memory to the caller, who gives it to free().
  void* release();
  static void free(const VkAllocationCallbacks* allocator, void* data);

 private:
  const VkAllocationCallbacks* allocator_;
  void* data_ = nullptr;
};

}  // namespace hotsort::runtime
