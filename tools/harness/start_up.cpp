#include "tools/harness/start_up.h"

#include <chrono>

#include "gen/support/error.h"
#include "tools/harness/plans.h"
#include "tools/harness/runtime_error.h"

namespace hotsort::tools {
namespace {

double elapsed_ms(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// The runtime gives a loader no argument of ours, so these wait here.
PFN_vkGetDeviceProcAddr find_device_function = nullptr;
PFN_vkCreateComputePipelines create_pipelines = nullptr;
std::vector<double> pipeline_ms;

VKAPI_ATTR VkResult VKAPI_CALL create_timed(VkDevice device, VkPipelineCache cache, uint32_t count,
                                            const VkComputePipelineCreateInfo* infos,
                                            const VkAllocationCallbacks* allocator,
                                            VkPipeline* made) {
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; i < count && result == VK_SUCCESS; ++i) {
    pipeline_ms.push_back(elapsed_ms(
        [&] { result = create_pipelines(device, cache, 1, &infos[i], allocator, &made[i]); }));
  }
  return result;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_timed(VkDevice device, const char* name) {
  const PFN_vkVoidFunction found = find_device_function(device, name);
  if (std::string_view(name) != "vkCreateComputePipelines") return found;
  create_pipelines = reinterpret_cast<PFN_vkCreateComputePipelines>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(create_timed);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL timing_loader(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction found = vkGetInstanceProcAddr(instance, name);
  if (std::string_view(name) != "vkGetDeviceProcAddr") return found;
  find_device_function = reinterpret_cast<PFN_vkGetDeviceProcAddr>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(find_timed);
}

// The operation's pipelines are made last, in the order of its plan's slots.
std::vector<std::pair<std::string, double>> name_times(const ReadySorter& sorter) {
  const format::Plan plan = sorter.plan();
  const format::Bundle bundle = open_bundle(*sorter.bundle);
  std::vector<std::pair<std::string, double>> named;
  named.reserve(plan.kernel_count());
  for (uint32_t slot = 0; slot < plan.kernel_count(); ++slot) {
    named.emplace_back(bundle.kernel(plan.kernel_id(slot)).name,
                       pipeline_ms.at(pipeline_ms.size() - plan.kernel_count() + slot));
  }
  return named;
}

// Makes a sorter with a pipeline cache that begins as `saved`, and saves that again.
double time_sorter(const Gpu& gpu, const std::shared_ptr<const std::string>& bundle,
                   SorterSpec spec, std::string& saved, StartUp* profiled = nullptr) {
  if (profiled != nullptr) spec.loader = timing_loader;
  const VkPipelineCacheCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0,
                                       saved.size(), saved.data()};
  VkPipelineCache& cache = spec.pipeline_cache;
  const auto owner = on_release([&] { vkDestroyPipelineCache(gpu.device(), cache, nullptr); });
  ReadySorter sorter;
  const double time_ms = elapsed_ms([&] {
    check_vulkan(vkCreatePipelineCache(gpu.device(), &info, nullptr, &cache),
                 "vkCreatePipelineCache");
    sorter = make_untested_sorter(gpu, gpu.target_info(), bundle, spec);
  });
  if (profiled != nullptr) profiled->kernel_ms = name_times(sorter);
  if (!passes_self_test(gpu, sorter))
    throw Error(sorter.target.config_name, " failed its self-test.");
  size_t bytes = 0;
  check_vulkan(vkGetPipelineCacheData(gpu.device(), cache, &bytes, nullptr),
               "vkGetPipelineCacheData");
  saved.resize(bytes);
  check_vulkan(vkGetPipelineCacheData(gpu.device(), cache, &bytes, saved.data()),
               "vkGetPipelineCacheData");
  return time_ms;
}

}  // namespace

StartUp time_start_up(const std::function<std::unique_ptr<Gpu>()>& open_gpu,
                      const std::shared_ptr<const std::string>& bundle, SorterSpec spec) {
  StartUp times;
  std::string saved;
  spec.on_all_cores = true;
  times.all_cores_ms = time_sorter(*open_gpu(), bundle, spec, saved);
  saved.clear();
  spec.on_all_cores = false;
  {
    const std::unique_ptr<Gpu> gpu = open_gpu();
    const HotSortTargetInfo info = asking_for(gpu->target_info(), *bundle, spec);
    auto target = sized<HotSortTarget>();
    times.pick_ms = elapsed_ms([&] { check_runtime(hotsort_pick_target(&info, &target)); });
    times.config_name = target.config_name;
    times.empty_cache_ms = time_sorter(*gpu, bundle, spec, saved, &times);
  }
  times.cache_bytes = saved.size();
  times.saved_cache_ms = time_sorter(*open_gpu(), bundle, spec, saved);
  return times;
}

}  // namespace hotsort::tools
