/* A plain Vulkan 1.1 device with only shaderInt64 on, as the first HotSort's apps made them. */
#ifndef HOTSORT_TESTS_HS_VK_DEVICE_H
#define HOTSORT_TESTS_HS_VK_DEVICE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define REQUIRE(condition) \
  ((condition) ? (void)0   \
               : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))

struct device {
  VkInstance instance;
  VkDebugUtilsMessengerEXT messenger;
  VkPhysicalDevice physical;
  VkDevice handle;
  VkCommandPool command_pool;
};

struct buffer {
  VkBuffer handle;
  VkDeviceMemory memory;
  unsigned char* bytes;
};

/* With `validate`, any message of the validation layer, which also looks for missing barriers,
 * ends the program. */
struct device open_device(bool validate);
void close_device(const struct device* device);

struct buffer create_buffer(const struct device* device, VkDeviceSize bytes);
void destroy_buffer(const struct device* device, const struct buffer* buffer);

VkCommandBuffer begin_commands(const struct device* device);
/* Makes all writes visible to the host, submits, waits, and frees the commands. */
void finish_commands(const struct device* device, VkCommandBuffer commands);

#endif /* HOTSORT_TESTS_HS_VK_DEVICE_H */
