#include "tools/harness/kernel_statistics.h"

#include <set>

#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "gen/support/progress.h"

namespace hotsort::tools {
namespace {

std::string text_of(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: return concat(statistic.value.b32);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: return concat(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR: return concat(statistic.value.f64);
    default: return concat(statistic.value.u64);
  }
}

void read_figures(VkDevice device, VkPipeline pipeline, KernelStatistics& kernel) {
  constexpr const char* kName = "vkGetPipelineExecutableStatisticsKHR";
  const auto get = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
      vkGetDeviceProcAddr(device, kName));
  const VkPipelineExecutableInfoKHR first{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr,
                                          pipeline, 0};
  uint32_t count = 0;
  check_vulkan(get(device, &first, &count, nullptr), kName);
  std::vector<VkPipelineExecutableStatisticKHR> statistics(
      count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  check_vulkan(get(device, &first, &count, statistics.data()), kName);
  for (const auto& statistic : statistics) {
    kernel.figures.emplace_back(statistic.name, text_of(statistic));
  }
}

// A kernel, and the bindings of its plan.
struct Use {
  format::Kernel kernel;
  format::Words bindings;
};

KernelStatistics compile(const Gpu& gpu, const Use& use, uint32_t lanes) {
  VkDevice device = gpu.device();
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  bindings.reserve(use.bindings.size());
  for (uint32_t i = 0; i < use.bindings.size(); ++i) {
    bindings.push_back(
        {i, static_cast<VkDescriptorType>(use.bindings[i]), 1, VK_SHADER_STAGE_COMPUTE_BIT});
  }
  const VkDescriptorSetLayoutCreateInfo set_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
      static_cast<uint32_t>(bindings.size()), bindings.data()};
  VkDescriptorSetLayout set = VK_NULL_HANDLE;
  VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   nullptr,
                                   VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
                                   {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                                    VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE, "main"}};
  VkPipeline pipeline = VK_NULL_HANDLE;
  const auto owner = on_release([&] {
    vkDestroyPipeline(device, pipeline, nullptr);
    vkDestroyShaderModule(device, info.stage.module, nullptr);
    vkDestroyPipelineLayout(device, info.layout, nullptr);
    vkDestroyDescriptorSetLayout(device, set, nullptr);
  });
  check_vulkan(vkCreateDescriptorSetLayout(device, &set_info, nullptr, &set),
               "vkCreateDescriptorSetLayout");

  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, format::kMaxPushWords * 4};
  const VkPipelineLayoutCreateInfo layout_info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set, 1, &push};
  check_vulkan(vkCreatePipelineLayout(device, &layout_info, nullptr, &info.layout),
               "vkCreatePipelineLayout");

  std::vector<uint32_t> code(use.kernel.spirv.size());
  use.kernel.spirv.unpack(code.data());
  const VkShaderModuleCreateInfo module_info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr,
                                             0, code.size() * 4, code.data()};
  check_vulkan(vkCreateShaderModule(device, &module_info, nullptr, &info.stage.module),
               "vkCreateShaderModule");

  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, lanes};
  if (gpu.abilities().can_require(lanes)) info.stage.pNext = &size;
  if (lanes != 0) info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  check_vulkan(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
               "vkCreateComputePipelines");
  KernelStatistics statistics{use.kernel.name};
  read_figures(device, pipeline, statistics);
  return statistics;
}

}  // namespace

std::vector<KernelStatistics> compile_for_statistics(const Gpu& gpu, const format::Bundle& bundle,
                                                     const format::Target& target) {
  std::vector<Use> uses;
  std::set<uint32_t> seen;
  for (const format::Plan plan : target.plans()) {
    for (uint32_t slot = 0; slot < plan.kernel_count(); ++slot) {
      const uint32_t id = plan.kernel_id(slot);
      if (seen.insert(id).second) uses.push_back({bundle.kernel(id), plan.bindings});
    }
  }
  std::vector<KernelStatistics> all(uses.size());
  Progress progress("Compiling", uses.size());
  parallel_for(uses.size(), 0, [&](size_t index) {
    progress.advance(uses[index].kernel.name);
    all[index] = compile(gpu, uses[index], target.requirements.lanes);
  });
  return all;
}

}  // namespace hotsort::tools
