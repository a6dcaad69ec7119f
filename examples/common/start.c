#include "start.h"

/* Returns null if it fails its self-test. */
static HotSortSorter* create_tested_sorter(const App* app, const HotSortSorterInfo* info) {
  HotSortSorter* sorter = NULL;
  hotsort_create_sorter(info, &sorter);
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

HotSortSorter* app_start(App* app, HotSortTargetInfo info, uint32_t max_count) {
  app_open(app);
  info.size = sizeof info;
  info.get_instance_proc_addr = vkGetInstanceProcAddr;
  info.instance = app->instance;
  info.physical_device = app->physical_device;
  info.api_version = APP_API_VERSION;
  info.on_error = app_on_hotsort_error;
  HotSortTarget target = {.size = sizeof target};
  hotsort_pick_target(&info, &target);
  app_create_device(app, &target);

  const HotSortSorterInfo sorter_info = {.size = sizeof sorter_info,
                                         .max_count = max_count,
                                         .target_info = &info,
                                         .device = app->device};
  HotSortSorter* sorter = create_tested_sorter(app, &sorter_info);
  if (sorter != NULL) return sorter;
  info.flags = HOTSORT_TARGET_PORTABLE;
  sorter = create_tested_sorter(app, &sorter_info);
  if (sorter == NULL) app_fail("The portable target failed its self-test too.");
  return sorter;
}

AppPipeline app_create_pipeline(const App* app, const uint32_t* spirv, size_t bytes) {
  AppPipeline made = {VK_NULL_HANDLE, VK_NULL_HANDLE};
  const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
  const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &range};
  app_check(vkCreatePipelineLayout(app->device, &layout, NULL, &made.layout),
            "vkCreatePipelineLayout");
  const VkShaderModuleCreateInfo code = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = bytes, .pCode = spirv};
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = made.layout};
  app_check(vkCreateShaderModule(app->device, &code, NULL, &info.stage.module),
            "vkCreateShaderModule");
  app_check(vkCreateComputePipelines(app->device, VK_NULL_HANDLE, 1, &info, NULL, &made.pipeline),
            "vkCreateComputePipelines");
  vkDestroyShaderModule(app->device, info.stage.module, NULL);
  return made;
}

void app_destroy_pipeline(const App* app, AppPipeline pipeline) {
  vkDestroyPipeline(app->device, pipeline.pipeline, NULL);
  vkDestroyPipelineLayout(app->device, pipeline.layout, NULL);
}

void app_bind(VkCommandBuffer commands, AppPipeline pipeline, const void* push, uint32_t bytes) {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.pipeline);
  vkCmdPushConstants(commands, pipeline.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, bytes, push);
}
