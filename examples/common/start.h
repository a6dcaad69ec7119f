/* What the examples after `minimal` share. Any failure ends the program with a message, so they
 * look at no result code. */
#ifndef HOTSORT_EXAMPLES_START_H
#define HOTSORT_EXAMPLES_START_H

#include "../minimal/vulkan_setup.h"

/* Opens `app`, and makes a sorter that has passed its self-test. `info` needs its bundle, its types
 * and its operations. */
HotSortSorter* app_start(App* app, HotSortTargetInfo info, uint32_t max_count);

/* With push constants, and no descriptors. */
typedef struct AppPipeline {
  VkPipelineLayout layout;
  VkPipeline pipeline;
} AppPipeline;

AppPipeline app_create_pipeline(const App* app, const uint32_t* spirv, size_t bytes);
void app_destroy_pipeline(const App* app, AppPipeline pipeline);
void app_bind(VkCommandBuffer commands, AppPipeline pipeline, const void* push, uint32_t bytes);

#endif /* HOTSORT_EXAMPLES_START_H */
