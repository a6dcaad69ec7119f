// A compute shader such as an app would write, with push constants and no descriptors.
#pragma once

#include "gen/compile/source.h"
#include "tools/harness/gpu.h"

namespace hotsort::gen {
// The shaders under tools/harness and tools/operations, by their paths from there.
const FileSet& tool_shaders();
}  // namespace hotsort::gen

namespace hotsort::tools {

class AppShader {
 public:
  AppShader(const Gpu& gpu, const std::string& glsl);
  // One of tool_shaders(), which may include the GLSL for apps.
  static AppShader of_tool(const Gpu& gpu, const std::string& path, const gen::Macros& macros = {});

  template <class Push>
  void bind(VkCommandBuffer commands, const Push& push) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push, &push);
  }

 private:
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
  std::shared_ptr<void> layout_owner_;
  std::shared_ptr<void> pipeline_owner_;
};

VkDeviceAddress address_of(const Gpu& gpu, const HotSortMemory& memory);

}  // namespace hotsort::tools
