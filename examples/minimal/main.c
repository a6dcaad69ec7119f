/* Loads a bundle, sorts floats in place, and checks the result. Usage: example-minimal [BUNDLE] */
#include <hotsort/hotsort.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vulkan_setup.h"

enum { COUNT = 100000 };

static HotSortSorter* create_sorter(const App* app, const HotSortTargetInfo* target_info) {
  const HotSortSorterInfo info = {
      .size = sizeof info, .max_count = COUNT, .target_info = target_info, .device = app->device};
  HotSortSorter* sorter = NULL;
  hotsort_create_sorter(&info, &sorter);
  return sorter;
}

/* Some drivers report more lanes than they run. */
static int passes_self_test(const App* app, const HotSortSorter* sorter) {
  const AppBuffer verdict = app_create_buffer(app, sizeof(uint32_t));
  app_begin(app);
  hotsort_record_self_test(sorter, app->commands, &verdict.whole);
  app_submit(app);
  const int passed = *(const uint32_t*)verdict.mapped == HOTSORT_SELF_TEST_PASSED;
  app_destroy_buffer(app, verdict);
  return passed;
}

static void sort_in_place(const App* app, const HotSortSorter* sorter, HotSortMemory keys) {
  HotSortSort sort = {.size = sizeof sort, .count = COUNT, .keys_in = keys, .keys_out = keys};
  VkDeviceSize scratch_bytes = 0;
  hotsort_sort_scratch_bytes(sorter, &sort, &scratch_bytes);
  const AppBuffer scratch = app_create_buffer(app, scratch_bytes);
  sort.scratch = scratch.whole;

  app_begin(app);
  hotsort_record_sort(sorter, app->commands, 1, &sort);
  app_submit(app);
  app_destroy_buffer(app, scratch);
}

static int compare_floats(const void* a, const void* b) {
  return (*(const float*)a > *(const float*)b) - (*(const float*)a < *(const float*)b);
}

int main(int argc, char** argv) {
  App app;
  app_open(&app);

  /* The error callback ends this program, so no result code below needs a look. */
  size_t bundle_bytes = 0;
  void* bundle = app_read_file(argc > 1 ? argv[1] : BUNDLE_PATH, &bundle_bytes);
  HotSortTargetInfo target_info = {.size = sizeof target_info,
                                   .bundle = bundle,
                                   .bundle_bytes = bundle_bytes,
                                   .get_instance_proc_addr = vkGetInstanceProcAddr,
                                   .instance = app.instance,
                                   .physical_device = app.physical_device,
                                   .api_version = APP_API_VERSION,
                                   .key_type = HOTSORT_KEY_F32,
                                   .on_error = app_on_hotsort_error};
  HotSortTarget target = {.size = sizeof target};
  hotsort_pick_target(&target_info, &target);
  app_create_device(&app, &target);

  HotSortSorter* sorter = create_sorter(&app, &target_info);
  if (!passes_self_test(&app, sorter)) {
    hotsort_destroy_sorter(sorter);
    target_info.flags = HOTSORT_TARGET_PORTABLE;
    hotsort_pick_target(&target_info, &target);
    sorter = create_sorter(&app, &target_info);
  }
  free(bundle);

  static float expected[COUNT];
  for (int i = 0; i < COUNT; ++i) expected[i] = (float)(rand() % 2000001 - 1000000) / 1000;
  const AppBuffer keys = app_create_buffer(&app, sizeof expected);
  memcpy(keys.mapped, expected, sizeof expected);
  sort_in_place(&app, sorter, keys.whole);

  qsort(expected, COUNT, sizeof(float), compare_floats);
  for (int i = 0; i < COUNT; ++i) {
    if (((const float*)keys.mapped)[i] != expected[i]) app_fail("The result is wrong.");
  }
  printf("Sorted %d keys correctly with %s.\n", COUNT, target.config_name);

  app_destroy_buffer(&app, keys);
  hotsort_destroy_sorter(sorter);
  app_close(&app);
  return EXIT_SUCCESS;
}
