#include "vulkan_setup.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ITEMS = 16 };

void app_fail(const char* message) {
  fprintf(stderr, "%s\n", message);
  exit(EXIT_FAILURE);
}

void app_check(VkResult result, const char* function) {
  if (result == VK_SUCCESS) return;
  fprintf(stderr, "%s failed with VkResult %d.\n", function, result);
  exit(EXIT_FAILURE);
}

void app_on_hotsort_error(void* user, HotSortResult result, const char* message) {
  (void)user;
  (void)result;
  app_fail(message);
}

void* app_read_file(const char* path, size_t* bytes) {
  FILE* file = fopen(path, "rb");
  const long size = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  void* data = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size + 1) : NULL;
  if (data == NULL) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  *bytes = fread(data, 1, (size_t)size, file);
  fclose(file);
  return data;
}

void app_open(App* app) {
  const VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .apiVersion = APP_API_VERSION};
  /* Loaders hide MoltenVK without these. One that lacks the extension hides nothing. */
  const char* portability = "VK_KHR_portability_enumeration";
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .flags = 1, /* VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR */
                               .pApplicationInfo = &about,
                               .enabledExtensionCount = 1,
                               .ppEnabledExtensionNames = &portability};
  VkResult result = vkCreateInstance(&info, NULL, &app->instance);
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
    info.flags = info.enabledExtensionCount = 0;
    result = vkCreateInstance(&info, NULL, &app->instance);
  }
  VkPhysicalDevice devices[MAX_ITEMS];
  uint32_t count = MAX_ITEMS;
  if (result != VK_SUCCESS || vkEnumeratePhysicalDevices(app->instance, &count, devices) < 0 ||
      count == 0) {
    app_fail("No Vulkan driver was found.");
  }
  for (uint32_t i = 0; i < count; ++i) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(app->physical_device = devices[i], &properties);
    if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) break;
  }
}

static uint32_t find_compute_family(VkPhysicalDevice device) {
  VkQueueFamilyProperties families[MAX_ITEMS];
  uint32_t count = MAX_ITEMS;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
  uint32_t family = 0;
  while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) ++family;
  if (family == count) app_fail("The device has no compute queue.");
  return family;
}

void app_create_device(App* app, const HotSortTarget* target) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueFamilyIndex = find_compute_family(app->physical_device),
      .queueCount = 1,
      .pQueuePriorities = &priority};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = target->extension_count,
                             .ppEnabledExtensionNames = target->extensions};
  HotSortFeatureStorage storage;
  hotsort_enable_features(target->features, &info, &storage);
  app_check(vkCreateDevice(app->physical_device, &info, NULL, &app->device), "vkCreateDevice");
  vkGetDeviceQueue(app->device, queue.queueFamilyIndex, 0, &app->queue);

  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                        .queueFamilyIndex = queue.queueFamilyIndex};
  app_check(vkCreateCommandPool(app->device, &pool, NULL, &app->pool), "vkCreateCommandPool");
  const VkCommandBufferAllocateInfo commands = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = app->pool,
      .commandBufferCount = 1};
  app_check(vkAllocateCommandBuffers(app->device, &commands, &app->commands),
            "vkAllocateCommandBuffers");
}

void app_close(App* app) {
  vkDestroyCommandPool(app->device, app->pool, NULL);
  vkDestroyDevice(app->device, NULL);
  vkDestroyInstance(app->instance, NULL);
}

static uint32_t find_mappable_type(VkPhysicalDevice device, uint32_t allowed) {
  const VkMemoryPropertyFlags wanted =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(device, &memory);
  uint32_t type = 0; /* Vulkan promises that there is one. */
  while (!(allowed >> type & 1) || (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
    ++type;
  return type;
}

AppBuffer app_create_buffer(const App* app, VkDeviceSize bytes) {
  AppBuffer buffer = {.whole.bytes = bytes};
  const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                   .size = bytes > 0 ? bytes : 4,
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                            VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                            VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
  app_check(vkCreateBuffer(app->device, &info, NULL, &buffer.whole.buffer), "vkCreateBuffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(app->device, buffer.whole.buffer, &needs);
  const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .pNext = &flags,
      .allocationSize = needs.size,
      .memoryTypeIndex = find_mappable_type(app->physical_device, needs.memoryTypeBits)};
  app_check(vkAllocateMemory(app->device, &allocation, NULL, &buffer.memory), "vkAllocateMemory");
  app_check(vkBindBufferMemory(app->device, buffer.whole.buffer, buffer.memory, 0),
            "vkBindBufferMemory");
  app_check(vkMapMemory(app->device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped),
            "vkMapMemory");
  const VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                             .buffer = buffer.whole.buffer};
  buffer.address = vkGetBufferDeviceAddress(app->device, &address);
  return buffer;
}

void app_destroy_buffer(const App* app, AppBuffer buffer) {
  vkDestroyBuffer(app->device, buffer.whole.buffer, NULL);
  vkFreeMemory(app->device, buffer.memory, NULL);
}

static void barrier_to(const App* app, VkPipelineStageFlags stages, VkAccessFlags access) {
  const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                   .dstAccessMask = access};
  vkCmdPipelineBarrier(app->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, stages, 0, 1, &barrier,
                       0, NULL, 0, NULL);
}

void app_begin(const App* app) {
  const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  app_check(vkBeginCommandBuffer(app->commands, &info), "vkBeginCommandBuffer");
}

void app_barrier(const App* app) {
  barrier_to(app, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
             VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
}

void app_indirect_barrier(const App* app) {
  barrier_to(
      app, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
      VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_INDIRECT_COMMAND_READ_BIT);
}

void app_submit(const App* app) {
  barrier_to(app, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  app_check(vkEndCommandBuffer(app->commands), "vkEndCommandBuffer");
  const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                             .commandBufferCount = 1,
                             .pCommandBuffers = &app->commands};
  app_check(vkQueueSubmit(app->queue, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit");
  app_check(vkQueueWaitIdle(app->queue), "vkQueueWaitIdle");
}
