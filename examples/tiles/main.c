/* The middle of a 2D path rasterizer, in one command buffer: a shader makes a key for each tile
 * that a path touches, HotSort sorts them, and the run table says where each path's keys lie. Only
 * the device knows how many keys there are. The host then checks it all. */
#include <hotsort/hotsort.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/start.h"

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

  const AppPipeline make_keys = app_create_pipeline(app, make_keys_spirv, sizeof make_keys_spirv);
  const Push push = {frame->keys.address, frame->count.address, CAPACITY};
  *(uint32_t*)frame->count.mapped = 0;

  app_begin(app);
  app_bind(app->commands, make_keys, &push, sizeof push);
  vkCmdDispatch(app->commands, PATHS, 1, 1);
  app_barrier(app);
  hotsort_record_sort(sorter, app->commands, 1, &sort);
  app_barrier(app);
  hotsort_record_run_table(sorter, app->commands, 1, &runs);
  app_submit(app);

  app_destroy_pipeline(app, make_keys);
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
  HotSortSorter* sorter = app_start(
      &app,
      (HotSortTargetInfo){.bundle = tiles_bundle,
                          .bundle_bytes = tiles_bundle_bytes,
                          .key_type = HOTSORT_KEY_U64,
                          .operations = HOTSORT_OPERATION_SORT | HOTSORT_OPERATION_RUN_TABLE},
      CAPACITY);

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
