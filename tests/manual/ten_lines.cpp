// The README's ten lines for C++, on lavapipe.
#include <algorithm>
#include <hotsort/hotsort.hpp>
#include <span>
#include <vector>

#include "examples/minimal/vulkan_setup.h"
#include "hotsort_pairs32.h"

namespace {

constexpr uint32_t kCount = 5000;

// Returns once the device has sorted.
void sort_pairs(const App& app, uint32_t features, HotSortMemory keys, HotSortMemory values) {
  const auto& [instance, physical_device, device, queue, pool, commands] = app;
  const HotSortErrorCallback on_error = app_on_hotsort_error;
  const auto make_buffer = [&](VkDeviceSize bytes, VkBufferUsageFlags /*usage*/) {
    return app_create_buffer(&app, bytes).whole;
  };
  const uint32_t count = kCount;
  app_begin(&app);

  HotSortDevice gpu = {.size = sizeof gpu,
                       .api_version = VK_API_VERSION_1_2,
                       .get_instance_proc_addr = vkGetInstanceProcAddr,
                       .instance = instance,
                       .physical_device = physical_device,
                       .device = device,
                       .enabled_features = features,
                       .on_error = on_error};
  hotsort::Sorter sorter;
  sorter.open(gpu, hotsort_pairs32, hotsort_pairs32_bytes);
  HotSortSort sort = hotsort_sort_in_place(HOTSORT_KEY_F32, count, keys, values);
  VkDeviceSize bytes = 0;
  sorter.scratch_bytes(sort, bytes);
  if (bytes > 0) sort.scratch = make_buffer(bytes, sorter.buffer_usage());
  sorter.record(commands, &sort);

  app_submit(&app);
}

float depth_of(uint32_t index) { return static_cast<float>(index * 7919 % 401) - 200; }

}  // namespace

int main() {
  App app;
  app_open(&app);
  // A device that was made with no thought of HotSort, but for addresses.
  const HotSortTarget needs{.features = HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS};
  app_create_device(&app, &needs);
  const AppBuffer keys = app_create_buffer(&app, kCount * sizeof(float));
  const AppBuffer values = app_create_buffer(&app, kCount * sizeof(uint32_t));
  const std::span depths(static_cast<float*>(keys.mapped), kCount);
  const std::span indices(static_cast<uint32_t*>(values.mapped), kCount);
  std::vector<uint32_t> wanted(kCount);
  for (uint32_t i = 0; i < kCount; ++i) depths[i] = depth_of(indices[i] = wanted[i] = i);

  sort_pairs(app, needs.features, keys.whole, values.whole);

  std::ranges::stable_sort(wanted, {}, depth_of);
  const bool right =
      std::ranges::equal(indices, wanted) && std::ranges::equal(depths, wanted, {}, {}, depth_of);
  return right ? 0 : 1;
}
