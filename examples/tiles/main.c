/* A frame of a tile-based splat renderer, in one submit. Only the device knows the counts.
 *
 *   cull.comp     flags the visible splats, and counts each one's tiles
 *   select        lists those splats, with their counts
 *   scan          turns the counts into offsets
 *   expand.comp   writes a pair for each splat and tile: tile and depth, and the splat's id
 *   sort          orders the pairs
 *   run table     says where each tile's pairs lie
 *   gather        brings the shapes and the colors into that order
 *   blend.comp    makes the image
 *
 * The host then makes the same image without tiles, and compares. */
#include <hotsort/hotsort.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/start.h"
#include "scene.h"
#include "tiles_bundle.h"
static const uint32_t cull_spirv[] = {
#include "cull.comp.h"
};
static const uint32_t expand_spirv[] = {
#include "expand.comp.h"
};
static const uint32_t blend_spirv[] = {
#include "blend.comp.h"
};

enum { PAIR_CAPACITY = 1 << 16, TILE_BITS = 10, WORKGROUP_SIZE = 64 };

/* The frame's buffers. The shaders are given those before COLORS, in this order. */
enum {
  SHAPES,
  KEEP,
  TILE_COUNTS,
  VISIBLE_COUNT,
  VISIBLE_IDS,
  OFFSETS,
  KEYS,
  IDS,
  SORTED_SHAPES,
  SORTED_COLORS,
  RUNS,
  IMAGE,
  COLORS,
  EXPAND_GRID,
  PAIR_COUNT,
  BUFFERS
};

static const VkDeviceSize buffer_bytes[BUFFERS] = {
    [SHAPES] = SPLATS * sizeof(Shape),
    [KEEP] = SPLATS * sizeof(uint32_t),
    [TILE_COUNTS] = SPLATS * sizeof(uint32_t),
    [VISIBLE_COUNT] = sizeof(uint32_t),
    [VISIBLE_IDS] = SPLATS * sizeof(uint32_t),
    [OFFSETS] = SPLATS * sizeof(uint32_t),
    [KEYS] = PAIR_CAPACITY * sizeof(uint32_t),
    [IDS] = PAIR_CAPACITY * sizeof(uint32_t),
    [SORTED_SHAPES] = PAIR_CAPACITY * sizeof(Shape),
    [SORTED_COLORS] = PAIR_CAPACITY * sizeof(uint32_t),
    [RUNS] = sizeof(HotSortRun) << TILE_BITS,
    [IMAGE] = sizeof(uint32_t) * WIDTH * HEIGHT,
    [COLORS] = SPLATS * sizeof(uint32_t),
    [EXPAND_GRID] = sizeof(VkDispatchIndirectCommand),
    [PAIR_COUNT] = sizeof(uint32_t)};

typedef struct Push {
  VkDeviceAddress arrays[COLORS];
  uint32_t splat_count;
  uint32_t pair_capacity;
} Push;

/* HotSort's part of the frame. */
typedef struct Requests {
  HotSortSelect select;
  HotSortScan scan;
  HotSortSort sort;
  HotSortRunTable runs;
  HotSortGather gathers[2];
} Requests;

static HotSortGather gather_by_id(const AppBuffer* buffers, int from, int to, uint32_t bytes) {
  HotSortGather gather = {.size = sizeof gather,
                          .flags = HOTSORT_GATHER_COUNT_ON_DEVICE,
                          .count = PAIR_CAPACITY,
                          .element_bytes = bytes,
                          .elements_in = buffers[from].whole,
                          .indices = buffers[IDS].whole,
                          .elements_out = buffers[to].whole,
                          .device_count = buffers[PAIR_COUNT].whole};
  return gather;
}

static Requests describe_frame(const AppBuffer* buffers) {
  HotSortSelect select = {.size = sizeof select,
                          .flags = HOTSORT_SELECT_NO_VALUES | HOTSORT_SELECT_POSITIONS,
                          .count = SPLATS,
                          .workgroup_size = WORKGROUP_SIZE,
                          .keep = buffers[KEEP].whole,
                          .keys_in = buffers[TILE_COUNTS].whole,
                          .keys_out = buffers[OFFSETS].whole,
                          .positions_out = buffers[VISIBLE_IDS].whole,
                          .count_out = buffers[VISIBLE_COUNT].whole,
                          .grid_out = buffers[EXPAND_GRID].whole};
  HotSortScan scan = {.size = sizeof scan,
                      .flags = HOTSORT_SCAN_COUNT_ON_DEVICE,
                      .count = SPLATS,
                      .words_in = buffers[OFFSETS].whole,
                      .sums_out = buffers[OFFSETS].whole,
                      .device_count = buffers[VISIBLE_COUNT].whole,
                      .total_out = buffers[PAIR_COUNT].whole};
  /* Every step keeps the splats' order, so ties in depth do not flicker. */
  HotSortSort sort = {.size = sizeof sort,
                      .flags = HOTSORT_SORT_COUNT_ON_DEVICE | HOTSORT_SORT_BIT_RANGE,
                      .count = PAIR_CAPACITY,
                      .keys_in = buffers[KEYS].whole,
                      .keys_out = buffers[KEYS].whole,
                      .values_in = buffers[IDS].whole,
                      .values_out = buffers[IDS].whole,
                      .device_count = buffers[PAIR_COUNT].whole,
                      .high_bit = DEPTH_BITS + TILE_BITS};
  HotSortRunTable runs = {.size = sizeof runs,
                          .flags = HOTSORT_RUN_TABLE_COUNT_ON_DEVICE,
                          .count = PAIR_CAPACITY,
                          .low_bit = DEPTH_BITS,
                          .high_bit = DEPTH_BITS + TILE_BITS,
                          .keys = buffers[KEYS].whole,
                          .table = buffers[RUNS].whole,
                          .device_count = buffers[PAIR_COUNT].whole};
  return (Requests){select,
                    scan,
                    sort,
                    runs,
                    {gather_by_id(buffers, SHAPES, SORTED_SHAPES, sizeof(Shape)),
                     gather_by_id(buffers, COLORS, SORTED_COLORS, sizeof(uint32_t))}};
}

/* Barriers lie between the steps that need scratch, so they can share it. */
static AppBuffer give_scratch(const App* app, const HotSortSorter* sorter, Requests* requests) {
  VkDeviceSize bytes[4] = {0}, most = 0;
  hotsort_select_scratch_bytes(sorter, &requests->select, &bytes[0]);
  hotsort_scan_scratch_bytes(sorter, &requests->scan, &bytes[1]);
  hotsort_sort_scratch_bytes(sorter, &requests->sort, &bytes[2]);
  hotsort_run_table_scratch_bytes(sorter, &requests->runs, &bytes[3]);
  for (int i = 0; i < 4; ++i) most = bytes[i] > most ? bytes[i] : most;
  const AppBuffer scratch = app_create_buffer(app, most);
  requests->select.scratch = requests->scan.scratch = scratch.whole;
  requests->sort.scratch = requests->runs.scratch = scratch.whole;
  return scratch;
}

static void run_frame(const App* app, const HotSortSorter* sorter, const AppBuffer* buffers) {
  Requests requests = describe_frame(buffers);
  const AppBuffer scratch = give_scratch(app, sorter, &requests);
  const AppPipeline cull = app_create_pipeline(app, cull_spirv, sizeof cull_spirv);
  const AppPipeline expand = app_create_pipeline(app, expand_spirv, sizeof expand_spirv);
  const AppPipeline blend = app_create_pipeline(app, blend_spirv, sizeof blend_spirv);
  Push push = {.splat_count = SPLATS, .pair_capacity = PAIR_CAPACITY};
  for (int i = 0; i < COLORS; ++i) push.arrays[i] = buffers[i].address;

  app_begin(app);
  VkCommandBuffer commands = app->commands;
  app_bind(commands, cull, &push, sizeof push);
  vkCmdDispatch(commands, (SPLATS + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE, 1, 1);
  app_barrier(app);
  hotsort_record_select(sorter, commands, 1, &requests.select);
  app_barrier(app);
  hotsort_record_scan(sorter, commands, 1, &requests.scan);
  app_indirect_barrier(app);
  app_bind(commands, expand, &push, sizeof push);
  vkCmdDispatchIndirect(commands, buffers[EXPAND_GRID].whole.buffer, 0);
  app_barrier(app);
  hotsort_record_sort(sorter, commands, 1, &requests.sort);
  app_barrier(app);
  hotsort_record_run_table(sorter, commands, 1, &requests.runs);
  hotsort_record_gather(sorter, commands, 2, requests.gathers);
  app_barrier(app);
  app_bind(commands, blend, &push, sizeof push);
  vkCmdDispatch(commands, TILES_X, TILES_Y, 1);
  app_submit(app);

  app_destroy_pipeline(app, cull);
  app_destroy_pipeline(app, expand);
  app_destroy_pipeline(app, blend);
  app_destroy_buffer(app, scratch);
}

static void check_frame(const AppBuffer* buffers) {
  const uint32_t visible = *(const uint32_t*)buffers[VISIBLE_COUNT].mapped;
  const uint32_t pairs = *(const uint32_t*)buffers[PAIR_COUNT].mapped;
  printf("%u of %d splats are visible, and make %u pairs with %d tiles.\n", visible, SPLATS, pairs,
         TILES_X * TILES_Y);
  if (pairs == 0 || pairs > PAIR_CAPACITY) app_fail("The frame has no pairs, or too many.");
  static uint32_t image[WIDTH * HEIGHT];
  render_on_host(buffers[SHAPES].mapped, buffers[COLORS].mapped, image);
  if (memcmp(image, buffers[IMAGE].mapped, sizeof image) != 0) app_fail("The image is wrong.");
  printf("Rendered all %d x %d pixels correctly.\n", WIDTH, HEIGHT);
}

int main(void) {
  App app;
  HotSortSorter* sorter = app_start(
      &app,
      (HotSortTargetInfo){.bundle = tiles_bundle,
                          .bundle_bytes = tiles_bundle_bytes,
                          .value_bytes = sizeof(uint32_t),
                          .operations = HOTSORT_OPERATION_SELECT | HOTSORT_OPERATION_SCAN |
                                        HOTSORT_OPERATION_SORT | HOTSORT_OPERATION_RUN_TABLE |
                                        HOTSORT_OPERATION_GATHER},
      PAIR_CAPACITY);

  AppBuffer buffers[BUFFERS];
  for (int i = 0; i < BUFFERS; ++i) buffers[i] = app_create_buffer(&app, buffer_bytes[i]);
  make_scene(buffers[SHAPES].mapped, buffers[COLORS].mapped);
  run_frame(&app, sorter, buffers);
  check_frame(buffers);

  for (int i = 0; i < BUFFERS; ++i) app_destroy_buffer(&app, buffers[i]);
  hotsort_destroy_sorter(sorter);
  app_close(&app);
  return EXIT_SUCCESS;
}
