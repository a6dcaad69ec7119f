/* A shared library with a runtime and a bundle of its own. */
#include <string.h>

#include "vulkan_setup.h"

extern const unsigned char plugin_sorts[];
extern const size_t plugin_sorts_bytes;

enum { COUNT = 1000, STEP = 377 }; /* Coprime, so the steps visit each key below COUNT once. */

static void sort_and_check(const App* app, const HotSortSorter* sorter) {
  const AppBuffer buffer = app_create_buffer(app, COUNT * sizeof(uint32_t));
  uint32_t* keys = buffer.mapped;
  for (uint32_t i = 0; i < COUNT; ++i) keys[i] = i * STEP % COUNT;
  const HotSortSort sort = {
      .size = sizeof sort, .count = COUNT, .keys_in = buffer.whole, .keys_out = buffer.whole};
  app_begin(app);
  hotsort_record_sort(sorter, app->commands, 1, &sort);
  app_submit(app);
  for (uint32_t i = 0; i < COUNT; ++i) {
    if (keys[i] != i) app_fail("The result is wrong.");
  }
  app_destroy_buffer(app, buffer);
}

/* Ends the program unless it sorts, with the config of that name. */
void plugin_sort(const char* config_name) {
  App app;
  app_open(&app);
  const HotSortTargetInfo target_info = {.size = sizeof target_info,
                                         .bundle = plugin_sorts,
                                         .bundle_bytes = plugin_sorts_bytes,
                                         .get_instance_proc_addr = vkGetInstanceProcAddr,
                                         .instance = app.instance,
                                         .physical_device = app.physical_device,
                                         .api_version = APP_API_VERSION,
                                         .on_error = app_on_hotsort_error};
  HotSortTarget target = {.size = sizeof target};
  hotsort_pick_target(&target_info, &target);
  if (strcmp(target.config_name, config_name) != 0) app_fail("It has another plug-in's bundle.");
  app_create_device(&app, &target);

  const HotSortSorterInfo info = {
      .size = sizeof info, .max_count = COUNT, .target_info = &target_info, .device = app.device};
  HotSortSorter* sorter = NULL;
  hotsort_create_sorter(&info, &sorter);
  sort_and_check(&app, sorter);
  hotsort_destroy_sorter(sorter);
  app_close(&app);
}
