#include "tools/harness/start_up.h"

#include <chrono>

#include "gen/support/error.h"
#include "tools/harness/runtime_error.h"

namespace hotsort::tools {
namespace {

double elapsed_ms(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// Makes a sorter with a pipeline cache that begins as `saved`, and saves that again.
double time_sorter(const Gpu& gpu, const std::shared_ptr<const std::string>& bundle,
                   SorterSpec spec, std::string& saved) {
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
    times.empty_cache_ms = time_sorter(*gpu, bundle, spec, saved);
  }
  times.cache_bytes = saved.size();
  times.saved_cache_ms = time_sorter(*open_gpu(), bundle, spec, saved);
  return times;
}

}  // namespace hotsort::tools
