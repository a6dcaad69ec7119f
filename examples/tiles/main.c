/* The middle of a 2D path rasterizer, in one command buffer: a shader makes a key for each tile
 * that a path touches, HotSort sorts them, and the run table says where each path's keys lie. Only
 * the device knows how many keys there are. The host then checks it all. */
#include <hotsort/hotsort.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vulkan_setup.h"

extern const unsigned char tiles_bundle[];
extern const size_t tiles_bundle_bytes;
static const uint32_t make_keys_spirv[] = {
#include "make_keys.comp.h"
};

enum { CAPACITY = 1 << 18, PATHS = 200, PATH_SHIFT = 56, TABLE_ROWS = 256 };
static const uint64_t TILE_X = 0xFFFULL << 32;
static const uint64_t TILE_Y = 0xFFFULL << 44;

typedef struct Push {
  VkDeviceAddress keys;
  VkDeviceAddress count;
  uint32_t capacity;
} Push;

typedef struct Frame {
  AppBuffer keys;
  AppBuffer sorted;
  AppBuffer count;
  AppBuffer table;
} Frame;

static HotSortSorter* create_tested_sorter(const App* app, const HotSortTargetInfo* target_info) {
  const HotSortSorterInfo info = {.size = sizeof info,
                                  .max_count = CAPACITY,
                                  .target_info = target_info,
                                  .device = app->device};
  HotSortSorter* sorter = NULL;
  hotsort_create_sorter(&info, &sorter);
  const AppBuffer verdict = app_create_buffer(app, sizeof(uint32_t));
  app_begin(app);
  hotsort_record_self_test(sorter, app->commands, &verdict.whole);
  app_submit(app);
  if (*(const uint32_t*)verdict.mapped != HOTSORT_SELF_TEST_PASSED) {
    hotsort_destroy_sorter(sorter);
    sorter = NULL;
  }
  app_destroy_buffer(app, verdict);
  return sorter;
}

static VkPipeline create_pipeline(const App* app, VkPipelineLayout* layout) {
  const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(Push)};
  const VkPipelineLayoutCreateInfo layout_info = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .pushConstantRangeCount = 1,
      .pPushConstantRanges = &range};
  app_check(vkCreatePipelineLayout(app->device, &layout_info, NULL, layout),
            "vkCreatePipelineLayout");
  const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = sizeof make_keys_spirv,
                                         .pCode = make_keys_spirv};
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = *layout};
  app_check(vkCreateShaderModule(app->device, &code, NULL, &info.stage.module),
            "vkCreateShaderModule");
  VkPipeline pipeline = VK_NULL_HANDLE;
  app_check(vkCreateComputePipelines(app->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
            "vkCreateComputePipelines");
  vkDestroyShaderModule(app->device, info.stage.module, NULL);
  return pipeline;
}

static void run_frame(const App* app, const HotSortSorter* sorter, const Frame* frame) {
  HotSortSort sort = {.size = sizeof sort,
                      .flags = HOTSORT_SORT_COUNT_ON_DEVICE,
                      .count = CAPACITY,
                      .keys_in = frame->keys.whole,
                      .keys_out = frame->sorted.whole,
                      .device_count = frame->count.whole};
  /* For each path: how many block ids are multiples of 8, and how often x changes within one y. */
  HotSortRunTable runs = {.size = sizeof runs,
                          .flags = HOTSORT_RUN_TABLE_COUNT_ON_DEVICE | HOTSORT_RUN_TABLE_MATCHES,
                          .count = CAPACITY,
                          .low_bit = PATH_SHIFT,
                          .high_bit = 64,
                          .keys = frame->sorted.whole,
                          .table = frame->table.whole,
                          .device_count = frame->count.whole,
                          .match_mask = 7,
                          .match_value = 0,
                          .same_mask = TILE_Y,
                          .differ_mask = TILE_X};
  /* With a barrier between them, the two can share their scratch. */
  VkDeviceSize sort_bytes = 0;
  VkDeviceSize runs_bytes = 0;
  hotsort_sort_scratch_bytes(sorter, &sort, &sort_bytes);
  hotsort_run_table_scratch_bytes(sorter, &runs, &runs_bytes);
  const AppBuffer scratch =
      app_create_buffer(app, sort_bytes > runs_bytes ? sort_bytes : runs_bytes);
  sort.scratch = runs.scratch = scratch.whole;

  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkPipeline make_keys = create_pipeline(app, &layout);
  const Push push = {frame->keys.address, frame->count.address, CAPACITY};
  *(uint32_t*)frame->count.mapped = 0;

  app_begin(app);
  vkCmdBindPipeline(app->commands, VK_PIPELINE_BIND_POINT_COMPUTE, make_keys);
  vkCmdPushConstants(app->commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push, &push);
  vkCmdDispatch(app->commands, PATHS, 1, 1);
  app_barrier(app);
  hotsort_record_sort(sorter, app->commands, 1, &sort);
  app_barrier(app);
  hotsort_record_run_table(sorter, app->commands, 1, &runs);
  app_submit(app);

  vkDestroyPipeline(app->device, make_keys, NULL);
  vkDestroyPipelineLayout(app->device, layout, NULL);
  app_destroy_buffer(app, scratch);
}

static int compare_keys(const void* a, const void* b) {
  return (*(const uint64_t*)a > *(const uint64_t*)b) - (*(const uint64_t*)a < *(const uint64_t*)b);
}

/* Returns the number of keys. */
static uint32_t check_frame(const Frame* frame) {
  const uint32_t count = *(const uint32_t*)frame->count.mapped;
  if (count < PATHS || count > CAPACITY) app_fail("The shader made a wrong number of keys.");
  static uint64_t keys[CAPACITY];
  memcpy(keys, frame->keys.mapped, count * sizeof *keys);
  qsort(keys, count, sizeof *keys, compare_keys);
  if (memcmp(keys, frame->sorted.mapped, count * sizeof *keys) != 0) app_fail("The sort is wrong.");

  static HotSortRun table[TABLE_ROWS];
  for (uint32_t i = 0; i < count; ++i) {
    HotSortRun* run = &table[keys[i] >> PATH_SHIFT];
    if (run->count++ == 0) {
      run->start = i;
    } else if (!((keys[i] ^ keys[i - 1]) & TILE_Y) && ((keys[i] ^ keys[i - 1]) & TILE_X)) {
      ++run->steps;
    }
    if (keys[i] % 8 == 0) ++run->matches;
  }
  if (memcmp(table, frame->table.mapped, sizeof table) != 0) app_fail("The run table is wrong.");
  return count;
}

int main(void) {
  App app;
  app_open(&app);

  /* The error callback ends this program, so no result code below needs a look. */
  HotSortTargetInfo target_info = {
      .size = sizeof target_info,
      .bundle = tiles_bundle,
      .bundle_bytes = tiles_bundle_bytes,
      .get_instance_proc_addr = vkGetInstanceProcAddr,
      .instance = app.instance,
      .physical_device = app.physical_device,
      .api_version = APP_API_VERSION,
      .key_type = HOTSORT_KEY_U64,
      .operations = HOTSORT_OPERATION_SORT | HOTSORT_OPERATION_RUN_TABLE,
      .on_error = app_on_hotsort_error};
  HotSortTarget target = {.size = sizeof target};
  hotsort_pick_target(&target_info, &target);
  app_create_device(&app, &target);
  HotSortSorter* sorter = create_tested_sorter(&app, &target_info);
  if (sorter == NULL) {
    target_info.flags = HOTSORT_TARGET_PORTABLE;
    sorter = create_tested_sorter(&app, &target_info);
    if (sorter == NULL) app_fail("The portable target failed its self-test too.");
  }

  const Frame frame = {.keys = app_create_buffer(&app, CAPACITY * sizeof(uint64_t)),
                       .sorted = app_create_buffer(&app, CAPACITY * sizeof(uint64_t)),
                       .count = app_create_buffer(&app, sizeof(uint32_t)),
                       .table = app_create_buffer(&app, TABLE_ROWS * sizeof(HotSortRun))};
  run_frame(&app, sorter, &frame);
  const uint32_t count = check_frame(&frame);
  const HotSortRun* last = (const HotSortRun*)frame.table.mapped + (PATHS - 1);
  printf("Path %d has %u keys from index %u on, with %u matches and %u steps.\n", PATHS - 1,
         last->count, last->start, last->matches, last->steps);
  printf("Sorted %u keys of %d paths and made their run table correctly.\n", count, PATHS);

  app_destroy_buffer(&app, frame.keys);
  app_destroy_buffer(&app, frame.sorted);
  app_destroy_buffer(&app, frame.count);
  app_destroy_buffer(&app, frame.table);
  hotsort_destroy_sorter(sorter);
  app_close(&app);
  return EXIT_SUCCESS;
}
