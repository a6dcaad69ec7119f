/* Calls every function of release 1.0, and checks the results. Usage: client [BUNDLE] */
#include <hotsort/hotsort.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))
#define OK(call) CHECK((call) == 0)

extern const unsigned char release_1_0_sorts[];
extern const size_t release_1_0_sorts_bytes;
static const uint32_t spirv[] = {
#include "client.comp.h"
};

/* All arrays are parts of one buffer. */
enum { KEYS, VALUES, EXTRA, SCRATCH, COUNT = 1000, PART_BYTES = 1 << 16, BUFFER_BYTES = 1 << 20 };

static VkInstance instance;
static VkPhysicalDevice physical_device;
static VkDevice device;
static VkCommandPool pool;
static VkCommandBuffer commands;
static VkBuffer buffer;
static VkDeviceMemory memory;
static VkPipelineLayout layout;
static VkPipeline pipeline;
static HotSortSorter* sorter;
static uint32_t *keys, *values, *extra, *scratch;

static void fail(const char* what) {
  fprintf(stderr, "Failed: %s\n", what);
  exit(EXIT_FAILURE);
}

static void on_error(void* user, HotSortResult result, const char* message) {
  fprintf(stderr, "%s: %d: %s\n", (const char*)user, result, message);
}

static HotSortMemory part(uint32_t index, VkDeviceSize bytes) {
  const HotSortMemory range = {buffer, (VkDeviceSize)index * PART_BYTES, bytes};
  CHECK(range.offset + bytes <= BUFFER_BYTES);
  return range;
}

static void create_device(const HotSortTarget* target) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, 0, 1, &priority};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             NULL,
                             0,
                             1,
                             &queue,
                             0,
                             NULL,
                             target->extension_count,
                             target->extensions};
  HotSortFeatureStorage storage;
  OK(hotsort_enable_features(target->features, &info, &storage));
  OK(vkCreateDevice(physical_device, &info, NULL, &device));

  const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                             VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
  OK(vkCreateCommandPool(device, &pool_info, NULL, &pool));
  const VkCommandBufferAllocateInfo commands_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                     NULL, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                                     1};
  OK(vkAllocateCommandBuffers(device, &commands_info, &commands));
}

/* lavapipe has one memory type, which the host sees. */
static void create_buffer(void) {
  const VkBufferCreateInfo info = {
      VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, NULL, 0, BUFFER_BYTES,
      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
  const VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL,
                                           VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo memory_info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags,
                                            BUFFER_BYTES, 0};
  void* mapped = NULL;
  OK(vkCreateBuffer(device, &info, NULL, &buffer));
  OK(vkAllocateMemory(device, &memory_info, NULL, &memory));
  OK(vkBindBufferMemory(device, buffer, memory, 0));
  OK(vkMapMemory(device, memory, 0, BUFFER_BYTES, 0, &mapped));
  keys = mapped;
  values = keys + PART_BYTES / 4;
  extra = values + PART_BYTES / 4;
  scratch = extra + PART_BYTES / 4;
}

static void create_pipeline(void) {
  const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 32};
  const VkPipelineLayoutCreateInfo layout_info = {
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 0, NULL, 1, &range};
  const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                         sizeof spirv, spirv};
  VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      NULL,
                                      0,
                                      {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL,
                                       VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
                                       VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE, "main"}};
  OK(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
  OK(vkCreateShaderModule(device, &code, NULL, &info.stage.module));
  info.layout = layout;
  OK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  vkDestroyShaderModule(device, info.stage.module, NULL);
}

static void barrier(void) {
  const VkAccessFlags all = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  const VkMemoryBarrier access = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, all, all};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &access, 0, NULL, 0, NULL);
}

/* The keys become a shuffle of 0 to COUNT - 1, and each value is its key plus 7. */
static void begin(void) {
  const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  for (uint32_t i = 0; i < COUNT; ++i) values[i] = (keys[i] = i * 377 % COUNT) + 7;
  OK(vkBeginCommandBuffer(commands, &info));
}

static void submit(void) {
  const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 0, NULL, NULL, 1, &commands};
  VkQueue queue = VK_NULL_HANDLE;
  barrier();
  OK(vkEndCommandBuffer(commands));
  vkGetDeviceQueue(device, 0, 0, &queue);
  OK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
  OK(vkQueueWaitIdle(queue));
}

static HotSortSort in_place(uint32_t flags) {
  const HotSortMemory key_array = part(KEYS, sizeof *keys * COUNT);
  const HotSortMemory value_array = part(VALUES, sizeof *values * COUNT);
  const HotSortSort sort = {.size = sizeof sort,
                            .flags = flags,
                            .count = COUNT,
                            .keys_in = key_array,
                            .keys_out = key_array,
                            .values_in = value_array,
                            .values_out = value_array};
  return sort;
}

static void check_self_test(void) {
  const HotSortMemory verdict = part(EXTRA, 4);
  begin();
  OK(hotsort_record_self_test(sorter, commands, &verdict));
  submit();
  CHECK(extra[0] == HOTSORT_SELF_TEST_PASSED);
}

static void check_sort_and_runs(void) {
  HotSortSort sort = in_place(HOTSORT_SORT_DESCENDING | HOTSORT_SORT_COUNT_ON_DEVICE);
  HotSortRunTable runs = {.size = sizeof runs,
                          .count = COUNT,
                          .low_bit = 8,
                          .high_bit = 10,
                          .keys = sort.keys_out,
                          .table = part(EXTRA, 4 * sizeof(HotSortRun))};
  VkDeviceSize bytes = 0;
  sort.device_count = part(EXTRA, 4);
  extra[0] = COUNT + 5;
  OK(hotsort_sort_scratch_bytes(sorter, &sort, &bytes));
  sort.scratch = part(SCRATCH, bytes);
  OK(hotsort_run_table_scratch_bytes(sorter, &runs, &bytes));
  runs.scratch = part(SCRATCH, bytes);
  begin();
  OK(hotsort_record_sort(sorter, commands, 1, &sort));
  barrier();
  OK(hotsort_record_run_table(sorter, commands, 1, &runs));
  submit();
  for (uint32_t i = 0; i < COUNT; ++i) CHECK(keys[i] == COUNT - 1 - i && values[i] == keys[i] + 7);
  CHECK(((const HotSortRun*)extra)[1].start == COUNT - 512 &&
        ((const HotSortRun*)extra)[1].count == 256);
}

static void check_segmented_sort(void) {
  HotSortSort whole = in_place(0);
  const uint32_t segments = 2;
  const HotSortMemory boundaries = part(EXTRA, 12);
  HotSortSegmentedSort sort = {
      .size = sizeof sort, .sort = &whole, .segment_count = segments, .begins = boundaries};
  VkDeviceSize bytes = 0;
  extra[0] = 0;
  extra[1] = 10;
  extra[2] = COUNT;
  OK(hotsort_segmented_sort_scratch_bytes(sorter, &sort, &bytes));
  whole.scratch = part(SCRATCH, bytes);
  begin();
  OK(hotsort_record_segmented_sort(sorter, commands, 1, &sort));
  submit();
  for (uint32_t i = 1; i < COUNT; ++i)
    CHECK((keys[i - 1] < keys[i]) == (i != 10) && values[i] == keys[i] + 7);
}

static void check_top_k(void) {
  HotSortTopK top_k = {.size = sizeof top_k,
                       .k = 3,
                       .row_count = 1,
                       .row_length = COUNT,
                       .keys_in = part(KEYS, sizeof *keys * COUNT),
                       .keys_out = part(VALUES, 12),
                       .indices_out = part(EXTRA, 12)};
  const HotSortTopK no_rows = {
      .size = sizeof no_rows, .key_type = HOTSORT_KEY_F32, .k = 3, .row_length = 8};
  VkDeviceSize bytes = 0;
  OK(hotsort_top_k_scratch_bytes(sorter, &top_k, &bytes));
  top_k.scratch = part(SCRATCH, bytes);
  begin();
  OK(hotsort_record_top_k(sorter, commands, 1, &top_k));
  CHECK(hotsort_top_k_set_layout(sorter) == VK_NULL_HANDLE);
  CHECK(hotsort_top_k_images_scratch_bytes(sorter, &no_rows, &bytes) ==
        HOTSORT_ERROR_INVALID_ARGUMENT);
  CHECK(hotsort_record_top_k_images(sorter, commands, 1, &no_rows) ==
        HOTSORT_ERROR_INVALID_ARGUMENT);
  submit();
  for (uint32_t i = 0; i < 3; ++i) CHECK(values[i] == COUNT - 1 - i && keys[extra[i]] == values[i]);
}

/* With a `user`, as a job. */
static void bind_shader(void* user, VkCommandBuffer into, uint32_t kind) {
  const VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                          buffer};
  const VkDeviceAddress base = vkGetBufferDeviceAddress(device, &info);
  const struct {
    VkDeviceAddress queue, keys, values;
    uint32_t count, is_job;
  } push = {base + part(SCRATCH, 0).offset, base, base + part(VALUES, 0).offset, COUNT,
            user != NULL};
  CHECK(kind == 0);
  vkCmdBindPipeline(into, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdPushConstants(into, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push, &push);
}

static void check_jobs(void) {
  HotSortJobQueue queue = {.size = sizeof queue,
                           .job_count = 3,
                           .event_count = 1,
                           .argument_bytes = 4,
                           .kind_count = 1,
                           .max_sort_count = COUNT,
                           .round_sort_count = COUNT,
                           .bind_kind = bind_shader,
                           .user = &queue};
  const HotSortJobStatus* status = (const HotSortJobStatus*)scratch;
  VkDeviceSize bytes = 0;
  OK(hotsort_job_queue_bytes(sorter, &queue, &bytes));
  queue.memory = part(SCRATCH, bytes);
  begin();
  OK(hotsort_record_job_queue_reset(sorter, commands, &queue));
  barrier();
  bind_shader(NULL, commands, 0);
  vkCmdDispatch(commands, 1, 1, 1);
  barrier();
  OK(hotsort_record_job_queue_drain(sorter, commands, &queue, 2));
  submit();
  CHECK(status->finished == 3 && status->failed == 0 && status->refused == 1);
  CHECK(status->left_over == 0 && status->events == 0);
  for (uint32_t i = 0; i < COUNT; ++i)
    CHECK(keys[i] == (i < 64 ? 63 - i : i) && values[i] == keys[i] + 7);
}

int main(int argc, char** argv) {
  static unsigned char file_bytes[1 << 20];
  const VkApplicationInfo app = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                 .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0,
                                              &app};
  uint32_t one = 1;
  OK(vkCreateInstance(&instance_info, NULL, &instance));
  CHECK(vkEnumeratePhysicalDevices(instance, &one, &physical_device) >= 0 && one == 1);

  HotSortTargetInfo info = {
      .size = sizeof info,
      .bundle = release_1_0_sorts,
      .bundle_bytes = release_1_0_sorts_bytes,
      .get_instance_proc_addr = vkGetInstanceProcAddr,
      .instance = instance,
      .physical_device = physical_device,
      .api_version = app.apiVersion,
      .key_type = HOTSORT_KEY_U32,
      .value_bytes = 4,
      .operations = HOTSORT_OPERATION_SORT | HOTSORT_OPERATION_SEGMENTED_SORT |
                    HOTSORT_OPERATION_RUN_TABLE | HOTSORT_OPERATION_TOP_K | HOTSORT_OPERATION_JOBS,
      .config_name = "release-1.0",
      .on_error = on_error,
      .user = argv[0]};
  if (argc > 1) {
    FILE* file = fopen(argv[1], "rb");
    CHECK(file != NULL);
    info.bundle = file_bytes;
    info.bundle_bytes = fread(file_bytes, 1, sizeof file_bytes, file);
    fclose(file);
  }
  HotSortTarget target = {.size = sizeof target};
  OK(hotsort_pick_target(&info, &target));
  CHECK(target.subgroup_lanes == 8);
  create_device(&target);
  create_buffer();
  create_pipeline();
  const HotSortSorterInfo sorter_info = {
      .size = sizeof sorter_info, .max_count = COUNT, .target_info = &info, .device = device};
  OK(hotsort_create_sorter(&sorter_info, &sorter));

  check_self_test();
  check_sort_and_runs();
  check_segmented_sort();
  check_top_k();
  check_jobs();

  hotsort_destroy_sorter(sorter);
  vkDestroyPipeline(device, pipeline, NULL);
  vkDestroyPipelineLayout(device, layout, NULL);
  vkDestroyBuffer(device, buffer, NULL);
  vkFreeMemory(device, memory, NULL);
  vkDestroyCommandPool(device, pool, NULL);
  vkDestroyDevice(device, NULL);
  vkDestroyInstance(instance, NULL);
  return EXIT_SUCCESS;
}
