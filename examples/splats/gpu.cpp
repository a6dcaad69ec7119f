#include "gpu.h"

#include <stdexcept>
#include <string>

namespace {

constexpr uint32_t kMaxItems = 16;
constexpr uint32_t kNoFamily = ~0U;

uint32_t find_queue_family(VkPhysicalDevice device) {
  constexpr VkQueueFlags kWanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  VkQueueFamilyProperties families[kMaxItems];
  uint32_t count = kMaxItems;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
  for (uint32_t family = 0; family < count; ++family) {
    if ((families[family].queueFlags & kWanted) == kWanted) return family;
  }
  return kNoFamily;
}

}  // namespace

void check(VkResult result, const char* function) {
  if (result == VK_SUCCESS) return;
  throw std::runtime_error(function + (" failed with VkResult " + std::to_string(result)) + ".");
}

Gpu::Gpu() {
  const VkApplicationInfo about{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .apiVersion = kApiVersion};
  // Loaders hide MoltenVK without these. One that lacks the extension hides nothing.
  const char* portability = "VK_KHR_portability_enumeration";
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .flags = 1,  // VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR
                            .pApplicationInfo = &about,
                            .enabledExtensionCount = 1,
                            .ppEnabledExtensionNames = &portability};
  VkResult result = volkInitialize();
  if (result == VK_SUCCESS) result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
    info.flags = info.enabledExtensionCount = 0;
    result = vkCreateInstance(&info, nullptr, &instance);
  }
  if (result != VK_SUCCESS) throw std::runtime_error("No Vulkan driver was found.");
  volkLoadInstanceOnly(instance);

  VkPhysicalDevice devices[kMaxItems];
  uint32_t count = kMaxItems;
  if (vkEnumeratePhysicalDevices(instance, &count, devices) < 0) count = 0;
  for (uint32_t i = 0; i < count; ++i) {
    VkPhysicalDeviceProperties candidate;
    vkGetPhysicalDeviceProperties(devices[i], &candidate);
    const uint32_t family = find_queue_family(devices[i]);
    if (candidate.apiVersion < kApiVersion || family == kNoFamily) continue;
    physical_device = devices[i];
    properties = candidate;
    queue_family_ = family;
    if (candidate.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) break;
  }
  if (physical_device == VK_NULL_HANDLE) {
    vkDestroyInstance(instance, nullptr);
    throw std::runtime_error("No device has Vulkan 1.3 and a graphics queue.");
  }
}

Gpu::~Gpu() {
  for (; !destroyers_.empty(); destroyers_.pop_back()) destroyers_.back()();
  if (device != VK_NULL_HANDLE) vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
}

void Gpu::create_device(const HotSortTarget& target) {
  VkPhysicalDeviceVulkan13Features newer{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &newer,
                                     .features = {.largePoints = VK_TRUE}};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = &features,
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queue,
                          .enabledExtensionCount = target.extension_count,
                          .ppEnabledExtensionNames = target.extensions};
  // Every target turns on bufferDeviceAddress, which the cull shader uses too.
  HotSortFeatureStorage storage;
  hotsort_enable_features(target.features, &info, &storage);
  check(vkCreateDevice(physical_device, &info, nullptr, &device), "vkCreateDevice");
  volkLoadDevice(device);
  vkGetDeviceQueue(device, queue_family_, 0, &queue_);

  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                     .queueFamilyIndex = queue_family_};
  const VkCommandBufferAllocateInfo commands{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = create(vkCreateCommandPool, vkDestroyCommandPool, pool, "vkCreateCommandPool"),
      .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device, &commands, &commands_), "vkAllocateCommandBuffers");
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, Place place) {
  const VkMemoryPropertyFlags wanted =
      place == Place::kDevice
          ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
          : VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_device, &memory);
  uint32_t type = 0;  // Vulkan promises that there is one of each kind.
  while (!(needs.memoryTypeBits >> type & 1) ||
         (memory.memoryTypes[type].propertyFlags & wanted) != wanted) {
    ++type;
  }
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type};
  return create(vkAllocateMemory, vkFreeMemory, info, "vkAllocateMemory");
}

Buffer Gpu::create_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage, Place place) {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = bytes > 0 ? bytes : 4,
                                .usage = usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  Buffer buffer{create(vkCreateBuffer, vkDestroyBuffer, info, "vkCreateBuffer"), bytes};
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  VkDeviceMemory memory = allocate(needs, place);
  check(vkBindBufferMemory(device, buffer.handle, memory, 0), "vkBindBufferMemory");
  if (place == Place::kHost)
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped), "vkMapMemory");
  const VkBufferDeviceAddressInfo address{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = buffer.handle};
  buffer.address = vkGetBufferDeviceAddress(device, &address);
  return buffer;
}

void Gpu::submit(const std::function<void(VkCommandBuffer)>& record) const {
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &begin), "vkBeginCommandBuffer");
  record(commands_);
  barrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
  check(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit");
  check(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
}

void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
             VkAccessFlags access) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                               VK_ACCESS_MEMORY_WRITE_BIT, access};
  vkCmdPipelineBarrier(commands, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
}
