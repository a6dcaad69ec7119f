#include "tools/harness/app_shader.h"

#include "gen/compile/compiler.h"
#include "tools/harness/sorter_source.h"

namespace hotsort::tools {

AppShader::AppShader(const Gpu& gpu, const std::string& glsl) {
  VkDevice device = gpu.device();
  const gen::Spirv spirv =
      gen::compile_shader_cached(glsl, SorterSource::cached_build().cache_folder);
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      spirv.size() * 4, spirv.data()};
  VkShaderModule module = VK_NULL_HANDLE;
  check_vulkan(vkCreateShaderModule(device, &code, nullptr, &module), "vkCreateShaderModule");
  const auto module_owner = on_release([=] { vkDestroyShaderModule(device, module, nullptr); });

  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
  const VkPipelineLayoutCreateInfo layout{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &range};
  check_vulkan(vkCreatePipelineLayout(device, &layout, nullptr, &layout_),
               "vkCreatePipelineLayout");
  layout_owner_ =
      on_release([device, made = layout_] { vkDestroyPipelineLayout(device, made, nullptr); });

  VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.module = module;
  info.stage.pName = "main";
  info.layout = layout_;
  check_vulkan(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_),
               "vkCreateComputePipelines");
  pipeline_owner_ =
      on_release([device, made = pipeline_] { vkDestroyPipeline(device, made, nullptr); });
}

AppShader AppShader::of_tool(const Gpu& gpu, const std::string& path, const gen::Macros& macros) {
  gen::FileSet files = gen::shipped_templates();
  files[path] = gen::tool_shaders().at(path);
  return {gpu, gen::shader_text({path, path, macros}, files)};
}

VkDeviceAddress address_of(const Gpu& gpu, const HotSortMemory& memory) {
  if (!gpu.has_addresses()) throw Error("This needs bufferDeviceAddress, which the device lacks.");
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                       memory.buffer};
  return vkGetBufferDeviceAddress(gpu.device(), &info) + memory.offset;
}

}  // namespace hotsort::tools
