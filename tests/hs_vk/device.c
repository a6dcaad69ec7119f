#include "device.h"

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                 void* user) {
  (void)severity, (void)types, (void)user;
  fprintf(stderr, "%s\n", data->pMessage);
  _Exit(1);
}

static void open_instance(struct device* device, bool validate) {
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkValidationFeatureEnableEXT hazards =
      VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, NULL, 1,
                                            &hazards};
  const VkApplicationInfo app = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                 .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pNext = validate ? &features : NULL,
                                     .pApplicationInfo = &app,
                                     .enabledLayerCount = validate,
                                     .ppEnabledLayerNames = &layer,
                                     .enabledExtensionCount = validate,
                                     .ppEnabledExtensionNames = &extension};
  REQUIRE(vkCreateInstance(&info, NULL, &device->instance) == VK_SUCCESS);
  if (!validate) return;
  const VkDebugUtilsMessengerCreateInfoEXT messenger = {
      VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, .pfnUserCallback = on_message};
  const PFN_vkCreateDebugUtilsMessengerEXT create =
      (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(device->instance,
                                                                "vkCreateDebugUtilsMessengerEXT");
  REQUIRE(create(device->instance, &messenger, NULL, &device->messenger) == VK_SUCCESS);
}

struct device open_device(bool validate) {
  struct device device = {0};
  open_instance(&device, validate);
  uint32_t count = 1;
  REQUIRE(vkEnumeratePhysicalDevices(device.instance, &count, &device.physical) >= 0 && count == 1);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueCount = 1, .pQueuePriorities = &priority};
  const VkPhysicalDeviceFeatures features = {.shaderInt64 = VK_TRUE};
  const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue, .pEnabledFeatures = &features};
  REQUIRE(vkCreateDevice(device.physical, &info, NULL, &device.handle) == VK_SUCCESS);
  const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  REQUIRE(vkCreateCommandPool(device.handle, &pool, NULL, &device.command_pool) == VK_SUCCESS);
  return device;
}

void close_device(const struct device* device) {
  vkDestroyCommandPool(device->handle, device->command_pool, NULL);
  vkDestroyDevice(device->handle, NULL);
  if (device->messenger != VK_NULL_HANDLE) {
    ((PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
        device->instance, "vkDestroyDebugUtilsMessengerEXT"))(device->instance, device->messenger,
                                                              NULL);
  }
  vkDestroyInstance(device->instance, NULL);
}

struct buffer create_buffer(const struct device* device, VkDeviceSize bytes) {
  struct buffer buffer = {0};
  const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes,
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                            VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                            VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  REQUIRE(vkCreateBuffer(device->handle, &info, NULL, &buffer.handle) == VK_SUCCESS);
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device->handle, buffer.handle, &needs);
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(device->physical, &memory);
  uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) ||
         !(memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) {
    REQUIRE(++type < memory.memoryTypeCount);
  }
  const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                           type};
  REQUIRE(vkAllocateMemory(device->handle, &allocation, NULL, &buffer.memory) == VK_SUCCESS);
  REQUIRE(vkBindBufferMemory(device->handle, buffer.handle, buffer.memory, 0) == VK_SUCCESS);
  void* mapped = NULL;
  REQUIRE(vkMapMemory(device->handle, buffer.memory, 0, bytes, 0, &mapped) == VK_SUCCESS);
  buffer.bytes = mapped;
  return buffer;
}

void destroy_buffer(const struct device* device, const struct buffer* buffer) {
  vkDestroyBuffer(device->handle, buffer->handle, NULL);
  vkFreeMemory(device->handle, buffer->memory, NULL);
}

VkCommandBuffer begin_commands(const struct device* device) {
  const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = device->command_pool,
                                            .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  REQUIRE(vkAllocateCommandBuffers(device->handle, &info, &commands) == VK_SUCCESS);
  const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  REQUIRE(vkBeginCommandBuffer(commands, &begin) == VK_SUCCESS);
  return commands;
}

void finish_commands(const struct device* device, VkCommandBuffer commands) {
  const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                   VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                       1, &barrier, 0, NULL, 0, NULL);
  REQUIRE(vkEndCommandBuffer(commands) == VK_SUCCESS);
  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(device->handle, 0, 0, &queue);
  const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
  REQUIRE(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE) == VK_SUCCESS);
  REQUIRE(vkQueueWaitIdle(queue) == VK_SUCCESS);
  vkFreeCommandBuffers(device->handle, device->command_pool, 1, &commands);
}
