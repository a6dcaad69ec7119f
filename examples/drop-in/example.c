/* Sorts pairs of a depth and an index, and checks the result. sort_pairs() is all of HotSort's
 * part. The rest is the Vulkan that your app has already. It finds the loader at run time, so it
 * needs only the Vulkan headers to build. */
#define VK_NO_PROTOTYPES
#include <stdio.h>
#include <stdlib.h>

#include "hotsort.h"
#include "hotsort_pairs32.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

enum { COUNT = 1000, MAX_ITEMS = 16 };

#define FUNCTIONS(F)                          \
  F(vkAllocateCommandBuffers)                 \
  F(vkAllocateMemory)                         \
  F(vkBeginCommandBuffer)                     \
  F(vkBindBufferMemory)                       \
  F(vkCmdPipelineBarrier)                     \
  F(vkCreateBuffer)                           \
  F(vkCreateCommandPool)                      \
  F(vkCreateDevice)                           \
  F(vkEndCommandBuffer)                       \
  F(vkEnumeratePhysicalDevices)               \
  F(vkGetBufferMemoryRequirements)            \
  F(vkGetDeviceQueue)                         \
  F(vkGetPhysicalDeviceMemoryProperties)      \
  F(vkGetPhysicalDeviceQueueFamilyProperties) \
  F(vkMapMemory)                              \
  F(vkQueueSubmit)                            \
  F(vkQueueWaitIdle)
#define DECLARE(name) static PFN_##name name;
#define LOAD(name) name = (PFN_##name)vkGetInstanceProcAddr(instance, #name);
DECLARE(vkGetInstanceProcAddr)
DECLARE(vkCreateInstance)
FUNCTIONS(DECLARE)

static VkInstance instance;
static VkPhysicalDevice physical_device;
static VkDevice device;
static uint32_t features;
static VkQueue queue;
static VkCommandBuffer commands;
static void* mapped; /* The last buffer that was made. */

static void fail(const char* message) {
  fprintf(stderr, "%s\n", message);
  exit(EXIT_FAILURE);
}

static void on_error(void* user, HotSortResult result, const char* message) {
  (void)user;
  fprintf(stderr, "%s: ", hotsort_result_name(result));
  fail(message);
}

#define CHECK(call) ((call) < 0 ? fail("This failed: " #call) : (void)0)

static void open_instance(void) {
#if defined(_WIN32)
  HMODULE loader = LoadLibraryA("vulkan-1.dll");
  if (loader) *(FARPROC*)&vkGetInstanceProcAddr = GetProcAddress(loader, "vkGetInstanceProcAddr");
#else
  const char* names[] = {"libvulkan.so.1", "libvulkan.so", "libvulkan.1.dylib"};
  void* loader = NULL;
  for (int i = 0; i < 3 && !loader; ++i) loader = dlopen(names[i], RTLD_NOW);
  if (loader) *(void**)&vkGetInstanceProcAddr = dlsym(loader, "vkGetInstanceProcAddr");
#endif
  if (!vkGetInstanceProcAddr) fail("No Vulkan loader was found.");
  LOAD(vkCreateInstance)

  const VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .apiVersion = VK_API_VERSION_1_3};
  /* Loaders hide MoltenVK without these. */
  const char* portability = "VK_KHR_portability_enumeration";
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .flags = 1,
                               .pApplicationInfo = &about,
                               .enabledExtensionCount = 1,
                               .ppEnabledExtensionNames = &portability};
  if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS) {
    info.flags = info.enabledExtensionCount = 0;
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS) fail("No Vulkan driver was found.");
  }
  FUNCTIONS(LOAD)
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical_device));
  if (count == 0) fail("No Vulkan device was found.");
}

/* With what the bundle's best target for it needs. */
static void create_device(void) {
  const HotSortTargetInfo target_info = {.size = sizeof target_info,
                                         .bundle = hotsort_pairs32,
                                         .bundle_bytes = hotsort_pairs32_bytes,
                                         .get_instance_proc_addr = vkGetInstanceProcAddr,
                                         .instance = instance,
                                         .physical_device = physical_device,
                                         .api_version = VK_API_VERSION_1_3,
                                         .value_bytes = 4,
                                         .on_error = on_error};
  HotSortTarget target = {.size = sizeof target};
  hotsort_pick_target(&target_info, &target);
  features = target.features;

  VkQueueFamilyProperties families[MAX_ITEMS];
  uint32_t count = MAX_ITEMS;
  uint32_t family = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families);
  while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) ++family;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info = {
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, family, 1, &priority};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue_info,
                             .enabledExtensionCount = target.extension_count,
                             .ppEnabledExtensionNames = target.extensions};
  HotSortFeatureStorage storage;
  hotsort_enable_features(features, &info, &storage);
  CHECK(vkCreateDevice(physical_device, &info, NULL, &device));
  vkGetDeviceQueue(device, family, 0, &queue);

  const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0,
                                        family};
  VkCommandBufferAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(device, &pool, NULL, &allocation.commandPool));
  CHECK(vkAllocateCommandBuffers(device, &allocation, &commands));
}

/* In memory that the host can map. Device-local memory would be faster. */
static HotSortMemory make_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage) {
  HotSortMemory buffer = {.bytes = bytes};
  const VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage};
  CHECK(vkCreateBuffer(device, &info, NULL, &buffer.buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.buffer, &needs);
  VkPhysicalDeviceMemoryProperties types;
  vkGetPhysicalDeviceMemoryProperties(physical_device, &types);
  const VkMemoryPropertyFlags wanted =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  uint32_t type = 0; /* Vulkan promises that there is one. */
  while (!(needs.memoryTypeBits >> type & 1) || (~types.memoryTypes[type].propertyFlags & wanted))
    ++type;
  const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags,
                                           needs.size, type};
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &allocation, NULL, &memory));
  CHECK(vkBindBufferMemory(device, buffer.buffer, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  return buffer;
}

/* on_error ends the program, so no result code needs a look. */
static HotSortSorter* sort_pairs(uint32_t count, HotSortMemory keys, HotSortMemory values) {
  HotSortDevice gpu = {.size = sizeof gpu,
                       .api_version = VK_API_VERSION_1_3,
                       .get_instance_proc_addr = vkGetInstanceProcAddr,
                       .instance = instance,
                       .physical_device = physical_device,
                       .device = device,
                       .enabled_features = features,
                       .on_error = on_error};
  HotSortSorter* sorter;
  hotsort_open_sorter(&gpu, hotsort_pairs32, hotsort_pairs32_bytes, &sorter);
  HotSortSort sort = hotsort_sort_in_place(HOTSORT_KEY_F32, count, keys, values);
  VkDeviceSize bytes = 0;
  hotsort_sort_scratch_bytes(sorter, &sort, &bytes);
  if (bytes > 0) sort.scratch = make_buffer(bytes, hotsort_buffer_usage(sorter, 0));
  hotsort_record_sort(sorter, commands, 1, &sort);
  return sorter;
}

static void submit_and_wait(void) {
  const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                   VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &barrier, 0, NULL, 0, NULL);
  CHECK(vkEndCommandBuffer(commands));
  const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
}

static float depth_of(uint32_t index) { return (float)(index * 7919 % 401) - 200; }

int main(void) {
  open_instance();
  create_device();
  const VkBufferUsageFlags usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  const HotSortMemory keys = make_buffer(COUNT * sizeof(float), usage);
  float* depths = (float*)mapped;
  const HotSortMemory values = make_buffer(COUNT * sizeof(uint32_t), usage);
  uint32_t* indices = (uint32_t*)mapped;
  for (uint32_t i = 0; i < COUNT; ++i) depths[i] = depth_of(indices[i] = i);

  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CHECK(vkBeginCommandBuffer(commands, &begin));
  HotSortSorter* sorter = sort_pairs(COUNT, keys, values);
  submit_and_wait();

  for (uint32_t i = 0; i < COUNT; ++i) {
    const int in_order = i == 0 || depths[i - 1] < depths[i] ||
                         (depths[i - 1] == depths[i] && indices[i - 1] < indices[i]);
    if (!in_order || indices[i] >= COUNT || depths[i] != depth_of(indices[i]))
      fail("The result is wrong.");
  }
  HotSortTarget target = {.size = sizeof target};
  hotsort_sorter_target(sorter, &target);
  printf("Sorted %d pairs correctly with %s. %s\n", COUNT, target.config_name,
         target.portable_reason);
  hotsort_destroy_sorter(sorter);
  return EXIT_SUCCESS; /* The driver frees the rest. */
}
