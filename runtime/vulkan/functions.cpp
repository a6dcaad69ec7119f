#include "runtime/vulkan/functions.h"

#include <cstddef>
#include <cstdlib>

namespace hotsort::runtime {
namespace {

template <class Function>
HotSortResult take(const Reporter& reporter, PFN_vkVoidFunction found, const char* name,
                   Function& function) {
  function = reinterpret_cast<Function>(found);
  if (found != nullptr) return HOTSORT_SUCCESS;
  return reporter.fail(HOTSORT_ERROR_VULKAN, "The Vulkan loader has no %s.", name);
}

}  // namespace

HotSortResult check(const Reporter& reporter, VkResult result, const char* function) {
  if (result == VK_SUCCESS) return HOTSORT_SUCCESS;
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
    return reporter.fail(HOTSORT_ERROR_OUT_OF_MEMORY, "%s ran out of memory.", function);
  }
  return reporter.fail(HOTSORT_ERROR_VULKAN, "%s failed with VkResult %d.", function, result);
}

#define HOTSORT_LOAD(name) HOTSORT_TRY(take(reporter, find(handle, #name), #name, name));

HotSortResult InstanceFunctions::load_1_0(const Reporter& reporter, PFN_vkGetInstanceProcAddr find,
                                          VkInstance handle) {
  HOTSORT_INSTANCE_1_0_FUNCTIONS(HOTSORT_LOAD)
  return HOTSORT_SUCCESS;
}

HotSortResult InstanceFunctions::load_1_1(const Reporter& reporter, PFN_vkGetInstanceProcAddr find,
                                          VkInstance handle) {
  HOTSORT_INSTANCE_1_1_FUNCTIONS(HOTSORT_LOAD)
  return HOTSORT_SUCCESS;
}

HotSortResult Device::load(const Reporter& reporter, PFN_vkGetDeviceProcAddr find) {
  HOTSORT_DEVICE_FUNCTIONS(HOTSORT_LOAD)
  return HOTSORT_SUCCESS;
}

HotSortResult Device::load_addresses(const Reporter& reporter, PFN_vkGetDeviceProcAddr find,
                                     uint32_t api_version) {
  const bool in_core = api_version >= VK_API_VERSION_1_2;
  const char* name = in_core ? "vkGetBufferDeviceAddress" : "vkGetBufferDeviceAddressKHR";
  const PFN_vkVoidFunction found = find(handle, name);
  if (found == nullptr && !in_core) {
    return reporter.fail(
        HOTSORT_ERROR_VULKAN,
        "With api_version below 1.2, the device needs VK_KHR_buffer_device_address, "
        "but the Vulkan loader has no %s.",
        name);
  }
  return take(reporter, found, name, vkGetBufferDeviceAddress);
}

// They belong to an extension of the instance, whose functions are null unless it is on.
void Device::load_debug_utils(PFN_vkGetInstanceProcAddr find, VkInstance instance){
#define HOTSORT_TRY_LOAD(name) name = reinterpret_cast<PFN_##name>(find(instance, #name));
    HOTSORT_DEBUG_FUNCTIONS(HOTSORT_TRY_LOAD)
#undef HOTSORT_TRY_LOAD
}

HotSortResult HostBlock::allocate(const Reporter& reporter, size_t bytes,
                                  VkSystemAllocationScope scope) {
  bytes += bytes == 0;  // An allocator may answer null to 0.
  data_ = allocator_ != nullptr ? allocator_->pfnAllocation(allocator_->pUserData, bytes,
                                                            alignof(std::max_align_t), scope)
                                : std::malloc(bytes);
  if (data_ == nullptr) {
    return reporter.fail(HOTSORT_ERROR_OUT_OF_MEMORY, "The host is out of memory for %llu bytes.",
                         Long(bytes));
  }
  std::memset(data_, 0, bytes);
  return HOTSORT_SUCCESS;
}

void* HostBlock::release() {
  void* data = data_;
  data_ = nullptr;
  return data;
}

void HostBlock::free(const VkAllocationCallbacks* allocator, void* data) {
  if (allocator != nullptr) {
    allocator->pfnFree(allocator->pUserData, data);
  } else {
    std::free(data);
  }
}

}  // namespace hotsort::runtime
