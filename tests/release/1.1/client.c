/* Calls every function that release 1.1 adds, with bindings on a device that has no feature on, and
 * checks the results. Usage: client [BUNDLE] */
#include <hotsort/hotsort.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#include "release_1_1_embedded.h"
#include "release_1_1_sorts.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))
#define OK(call) CHECK((call) == 0)
#define PUT(index, ...) put(index, (const uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__})
#define EXPECT(index, ...) \
  CHECK(holds(index, (const uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__}))

/* All arrays are parts of one buffer. */
enum { A, B, C, D, E, SCRATCH, PART_BYTES = 1 << 10, BUFFER_BYTES = 1 << 20, MOST_SETS = 256 };

static HotSortDevice gpu;
static VkCommandPool pool;
static VkCommandBuffer commands;
static VkDescriptorPool set_pool;
static VkBuffer buffer;
static VkDeviceMemory memory;
static char* mapped;

static void fail(const char* what) {
  fprintf(stderr, "Failed: %s\n", what);
  exit(EXIT_FAILURE);
}

static void on_error(void* user, HotSortResult result, const char* message) {
  fprintf(stderr, "%s: %s: %s\n", (const char*)user, hotsort_result_name(result), message);
}

static const VkDescriptorSet* get_sets(void* user, VkCommandBuffer recording,
                                       VkDescriptorSetLayout layout, uint32_t count) {
  static VkDescriptorSet sets[MOST_SETS];
  const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                            set_pool, 1, &layout};
  CHECK(user == gpu.user && recording == commands && count <= MOST_SETS);
  for (uint32_t i = 0; i < count; ++i) OK(vkAllocateDescriptorSets(gpu.device, &info, &sets[i]));
  return sets;
}

static HotSortMemory part(size_t index, VkDeviceSize bytes) {
  const HotSortMemory range = {buffer, index * PART_BYTES, bytes};
  CHECK(range.offset + bytes <= BUFFER_BYTES);
  return range;
}

static HotSortMemory put(size_t index, const uint32_t* words, size_t bytes) {
  memcpy(mapped + index * PART_BYTES, words, bytes);
  return part(index, bytes);
}

static int holds(size_t index, const uint32_t* words, size_t bytes) {
  return memcmp(mapped + index * PART_BYTES, words, bytes) == 0;
}

static void create_device(void) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, 0, 1, &priority};
  const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, NULL, 0, 1, &queue};
  OK(vkCreateDevice(gpu.physical_device, &info, NULL, &gpu.device));

  const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                             VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
  OK(vkCreateCommandPool(gpu.device, &pool_info, NULL, &pool));
  const VkCommandBufferAllocateInfo commands_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                     NULL, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                                     1};
  OK(vkAllocateCommandBuffers(gpu.device, &commands_info, &commands));

  const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MOST_SETS * 16};
  const VkDescriptorPoolCreateInfo sets_info = {
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, MOST_SETS, 1, &size};
  OK(vkCreateDescriptorPool(gpu.device, &sets_info, NULL, &set_pool));
}

/* lavapipe has one memory type, which the host sees. */
static void create_buffer(VkBufferUsageFlags usage) {
  const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, NULL, 0, BUFFER_BYTES,
                                   usage};
  const VkMemoryAllocateInfo memory_info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL,
                                            BUFFER_BYTES, 0};
  void* bytes = NULL;
  OK(vkCreateBuffer(gpu.device, &info, NULL, &buffer));
  OK(vkAllocateMemory(gpu.device, &memory_info, NULL, &memory));
  OK(vkBindBufferMemory(gpu.device, buffer, memory, 0));
  OK(vkMapMemory(gpu.device, memory, 0, BUFFER_BYTES, 0, &bytes));
  mapped = bytes;
}

static void begin(void) {
  const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  OK(vkBeginCommandBuffer(commands, &info));
  OK(vkResetDescriptorPool(gpu.device, set_pool, 0));
}

static void submit(void) {
  const VkMemoryBarrier access = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                  VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 0, NULL, NULL, 1, &commands};
  VkQueue queue = VK_NULL_HANDLE;
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &access, 0, NULL, 0, NULL);
  OK(vkEndCommandBuffer(commands));
  vkGetDeviceQueue(gpu.device, 0, 0, &queue);
  OK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
  OK(vkQueueWaitIdle(queue));
}

static void check_scan(const HotSortSorter* sorter) {
  HotSortScan scan = {.size = sizeof scan,
                      .flags = HOTSORT_SCAN_INCLUSIVE,
                      .count = 4,
                      .workgroup_size = 4,
                      .words_in = PUT(A, 1, 2, 3, 4),
                      .sums_out = part(B, 16),
                      .total_out = part(C, 4),
                      .grid_out = part(D, 12)};
  VkDeviceSize bytes = 0;
  OK(hotsort_scan_scratch_bytes(sorter, &scan, &bytes));
  scan.scratch = part(SCRATCH, bytes);
  begin();
  OK(hotsort_record_scan(sorter, commands, 1, &scan));
  submit();
  EXPECT(B, 1, 3, 6, 10);
  EXPECT(C, 10);
  EXPECT(D, 3, 1, 1);
}

static void check_select(const HotSortSorter* sorter) {
  HotSortSelect select = {.size = sizeof select,
                          .flags = HOTSORT_SELECT_NO_VALUES | HOTSORT_SELECT_POSITIONS,
                          .count = 4,
                          .keep = PUT(A, 0, 9, 0, 1),
                          .keys_in = PUT(B, 5, 6, 7, 8),
                          .keys_out = part(C, 16),
                          .positions_out = part(D, 16),
                          .count_out = part(E, 4)};
  VkDeviceSize bytes = 0;
  OK(hotsort_select_scratch_bytes(sorter, &select, &bytes));
  select.scratch = part(SCRATCH, bytes);
  begin();
  OK(hotsort_record_select(sorter, commands, 1, &select));
  submit();
  EXPECT(C, 6, 8);
  EXPECT(D, 1, 3);
  EXPECT(E, 2);
}

static void check_unique(const HotSortSorter* sorter) {
  HotSortUnique unique = {.size = sizeof unique,
                          .count = 5,
                          .keys_in = PUT(A, 4, 4, 2, 9, 9),
                          .keys_out = part(B, 20),
                          .boundaries_out = part(C, 24),
                          .count_out = part(D, 4)};
  VkDeviceSize bytes = 0;
  OK(hotsort_unique_scratch_bytes(sorter, &unique, &bytes));
  unique.scratch = part(SCRATCH, bytes);
  begin();
  OK(hotsort_record_unique(sorter, commands, 1, &unique));
  submit();
  EXPECT(B, 4, 2, 9);
  EXPECT(C, 0, 2, 3, 5);
  EXPECT(D, 3);
}

static void check_gather(const HotSortSorter* sorter) {
  const HotSortGather gather = {.size = sizeof gather,
                                .count = 3,
                                .element_bytes = 8,
                                .elements_in = PUT(A, 1, 2, 3, 4),
                                .indices = PUT(B, 1, 2, 0),
                                .elements_out = part(C, 24)};
  begin();
  OK(hotsort_record_gather(sorter, commands, 1, &gather));
  submit();
  EXPECT(C, 3, 4, 0, 0, 1, 2);
}

static void check_top_k(const HotSortSorter* sorter) {
  HotSortTopK top_k = {.size = sizeof top_k,
                       .flags = HOTSORT_TOP_K_UNSORTED | HOTSORT_TOP_K_BEGINS_ON_DEVICE,
                       .k = 2,
                       .row_count = 1,
                       .row_length = 5,
                       .keys_in = PUT(A, 9, 5, 1, 7, 2),
                       .keys_out = part(B, 8),
                       .indices_out = part(C, 8),
                       .row_begins = PUT(D, 1)};
  VkDeviceSize bytes = 0;
  OK(hotsort_top_k_scratch_bytes(sorter, &top_k, &bytes));
  top_k.scratch = part(SCRATCH, bytes);
  begin();
  OK(hotsort_record_top_k(sorter, commands, 1, &top_k));
  submit();
  EXPECT(B, 5, 7);
  EXPECT(C, 1, 3);
}

/* Values come first. The keys are +0, a NaN, -0 and -1. */
static void check_records(const HotSortSorter* sorter) {
  const HotSortMemory none = {VK_NULL_HANDLE};
  HotSortSort sort = hotsort_sort_in_place(
      HOTSORT_KEY_F32, 4, PUT(A, 10, 0, 11, 0xFFC00000, 12, 0x80000000, 13, 0xBF800000), none);
  VkDeviceSize bytes = 0;
  OK(hotsort_sort_scratch_bytes(sorter, &sort, &bytes));
  sort.scratch = part(SCRATCH, bytes);
  begin();
  OK(hotsort_record_sort(sorter, commands, 1, &sort));
  submit();
  EXPECT(A, 13, 0xBF800000, 10, 0, 12, 0x80000000, 11, 0xFFC00000);
}

int main(int argc, char** argv) {
  const VkApplicationInfo app = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                 .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0,
                                              &app};
  static unsigned char file_bytes[1 << 21];
  const unsigned char* bundle = release_1_1_sorts;
  size_t bundle_bytes = release_1_1_sorts_bytes;
  if (argc > 1) {
    FILE* file = fopen(argv[1], "rb");
    CHECK(file != NULL);
    bundle = file_bytes;
    bundle_bytes = fread(file_bytes, 1, sizeof file_bytes, file);
    fclose(file);
  }
  CHECK(release_1_1_embedded_bytes == 434740 && memcmp(release_1_1_embedded, bundle, 4) == 0);
  gpu = (HotSortDevice){.size = sizeof gpu,
                        .get_instance_proc_addr = vkGetInstanceProcAddr,
                        .sorter_flags = HOTSORT_SORTER_NUMPY_ORDER | HOTSORT_SORTER_RECORDS |
                                        HOTSORT_SORTER_VALUE_FIRST | HOTSORT_SORTER_DEBUG_LABELS,
                        .get_sets = get_sets,
                        .on_error = on_error,
                        .user = argv[0]};
  uint32_t one = 1;
  OK(vkCreateInstance(&instance_info, NULL, &gpu.instance));
  CHECK(vkEnumeratePhysicalDevices(gpu.instance, &one, &gpu.physical_device) >= 0 && one == 1);
  create_device();

  HotSortSorter* sorter = NULL;
  HotSortTarget target = {.size = sizeof target};
  OK(hotsort_open_sorter(&gpu, bundle, bundle_bytes, &sorter));
  OK(hotsort_sorter_target(sorter, &target));
  CHECK(strcmp(target.config_name, "release-1.1") == 0);
  CHECK(target.storage_buffers > 0 && target.portable_reason[0] != 0);
  create_buffer(hotsort_buffer_usage(sorter, 0));

  check_scan(sorter);
  check_select(sorter);
  check_unique(sorter);
  check_gather(sorter);
  check_top_k(sorter);
  check_records(sorter);

  hotsort_destroy_sorter(sorter);
  vkDestroyDescriptorPool(gpu.device, set_pool, NULL);
  vkDestroyBuffer(gpu.device, buffer, NULL);
  vkFreeMemory(gpu.device, memory, NULL);
  vkDestroyCommandPool(gpu.device, pool, NULL);
  vkDestroyDevice(gpu.device, NULL);
  vkDestroyInstance(gpu.instance, NULL);
  return EXIT_SUCCESS;
}
