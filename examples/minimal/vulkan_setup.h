/* The Vulkan that every example needs, and that a real app has already. Any failure ends the
 * program with a message. */
#ifndef HOTSORT_EXAMPLES_VULKAN_SETUP_H
#define HOTSORT_EXAMPLES_VULKAN_SETUP_H

#include <hotsort/hotsort.h>
#include <vulkan/vulkan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct App {
  VkInstance instance;
  VkPhysicalDevice physical_device;
  VkDevice device;
  VkQueue queue;
  VkCommandPool pool;
  VkCommandBuffer commands;
} App;

/* Mapped, and with every usage that HotSort may need. Device-local memory would be faster. */
typedef struct AppBuffer {
  HotSortMemory whole;
  VkDeviceAddress address;
  VkDeviceMemory memory;
  void* mapped;
} AppBuffer;

enum { APP_API_VERSION = VK_API_VERSION_1_2 };

void app_fail(const char* message);
void app_check(VkResult result, const char* function);
/* A HotSortErrorCallback. */
void app_on_hotsort_error(void* user, HotSortResult result, const char* message);

/* The caller frees the result. */
void* app_read_file(const char* path, size_t* bytes);

/* Makes the instance, and takes a GPU if there is one. */
void app_open(App* app);
/* Makes the device with what `target` needs, and the rest of `app`. */
void app_create_device(App* app, const HotSortTarget* target);
void app_close(App* app);

AppBuffer app_create_buffer(const App* app, VkDeviceSize bytes);
void app_destroy_buffer(const App* app, AppBuffer buffer);

/* Record into app->commands between these two. The second waits, and lets the host see the writes.
 */
void app_begin(const App* app);
void app_submit(const App* app);
/* Between two pieces of compute work. */
void app_barrier(const App* app);
/* The same, where the second takes its grid from the first. */
void app_indirect_barrier(const App* app);

#ifdef __cplusplus
}
#endif

#endif /* HOTSORT_EXAMPLES_VULKAN_SETUP_H */
