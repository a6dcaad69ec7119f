#include "gen/support/error.h"
#include "tools/harness/gpu.h"
#include "tools/harness/runtime_error.h"

namespace hotsort::tools {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL forward(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                       VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                       const VkDebugUtilsMessengerCallbackDataEXT* data,
                                       void* listener) {
  (*static_cast<Instance::Listener*>(listener))(data->pMessage);
  return VK_FALSE;
}

[[noreturn]] void fail_for_want_of_a_driver() {
  throw Error(
      "No Vulkan driver was found; install your GPU's, or mesa-vulkan-drivers to run on "
      "the CPU.");
}

}  // namespace

void check_vulkan(VkResult result, const char* function) {
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) throw Error("The device is out of memory.");
  if (result == VK_ERROR_DEVICE_LOST) throw Error("The device was lost in ", function, ".");
  if (result != VK_SUCCESS) throw Error(function, " failed with VkResult ", result, ".");
}

Instance::Instance(uint32_t api_version, Listener listener)
    : api_version_(api_version), listener_(std::move(listener)) {
  const VkApplicationInfo app{
      VK_STRUCTURE_TYPE_APPLICATION_INFO, nullptr, "hotsort", 0, nullptr, 0, api_version};
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const uint32_t validating = listener_ ? 1 : 0;
  // Loaders hide MoltenVK without the second and its flag, which early 1.3 headers do not name.
  const char* extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, "VK_KHR_portability_enumeration"};
  constexpr VkInstanceCreateFlags kEnumeratePortability = 1;
  VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            nullptr,
                            kEnumeratePortability,
                            &app,
                            validating,
                            &layer,
                            validating + 1,
                            extensions + 1 - validating};
  VkResult result = vkCreateInstance(&info, nullptr, &handle_);
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {  // An older loader, which hides nothing.
    info.flags = 0;
    info.enabledExtensionCount = validating;
    result = vkCreateInstance(&info, nullptr, &handle_);
  }
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) fail_for_want_of_a_driver();
  check_vulkan(result, "vkCreateInstance");

  uint32_t count = 0;
  if (vkEnumeratePhysicalDevices(handle_, &count, nullptr) != VK_SUCCESS || count == 0) {
    vkDestroyInstance(handle_, nullptr);
    fail_for_want_of_a_driver();
  }
  devices_.resize(count);
  check_vulkan(vkEnumeratePhysicalDevices(handle_, &count, devices_.data()),
               "vkEnumeratePhysicalDevices");

  if (!listener_) return;
  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      nullptr,
      0,
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
          VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      forward,
      &listener_};
  const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(handle_, "vkCreateDebugUtilsMessengerEXT"));
  check_vulkan(create(handle_, &messenger, nullptr, &messenger_), "vkCreateDebugUtilsMessengerEXT");
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) {
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
        handle_, "vkDestroyDebugUtilsMessengerEXT"))(handle_, messenger_, nullptr);
  }
  vkDestroyInstance(handle_, nullptr);
}

size_t Instance::default_device() const {
  for (const VkPhysicalDeviceType type :
       {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU}) {
    for (size_t device = 0; device < devices_.size(); ++device) {
      if (properties(device).deviceType == type) return device;
    }
  }
  return 0;
}

HotSortTargetInfo Instance::target_info(size_t device) const {
  HotSortTargetInfo info{sizeof info};
  info.get_instance_proc_addr = vkGetInstanceProcAddr;
  info.instance = handle_;
  info.physical_device = devices_[device];
  info.api_version = api_version_;
  info.on_error = keep_runtime_message;
  return info;
}

runtime::PhysicalDevice Instance::query(size_t device) const {
  runtime::PhysicalDevice physical;
  check_runtime(physical.query({keep_runtime_message}, target_info(device), nullptr));
  return physical;
}

VkPhysicalDeviceProperties Instance::properties(size_t device) const {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(devices_[device], &properties);
  return properties;
}

}  // namespace hotsort::tools
