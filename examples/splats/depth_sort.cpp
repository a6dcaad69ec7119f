#include "depth_sort.h"

#include <bit>
#include <stdexcept>
#include <string>
#include "splats_bundle.h"

namespace {

// An exception must not pass through the library, so the callback only keeps the sentence.
thread_local std::string last_error;

void check_hotsort(HotSortResult result) {
  if (result != HOTSORT_SUCCESS) throw std::runtime_error(last_error);
}

HotSortTargetInfo target_info(const Gpu& gpu, uint32_t flags) {
  auto info = hotsort::sized<HotSortTargetInfo>();
  info.flags = flags;
  info.bundle = splats_bundle;
  info.bundle_bytes = splats_bundle_bytes;
  info.get_instance_proc_addr = vkGetInstanceProcAddr;  // volk's.
  info.instance = gpu.instance;
  info.physical_device = gpu.physical_device;
  info.api_version = Gpu::kApiVersion;
  info.key_type = HOTSORT_KEY_F32;
  info.value_bytes = sizeof(uint32_t);
  info.on_error = [](void*, HotSortResult, const char* message) { last_error = message; };
  return info;
}

}  // namespace

HotSortTarget pick_sort_target(const Gpu& gpu) {
  const HotSortTargetInfo info = target_info(gpu, 0);
  auto target = hotsort::sized<HotSortTarget>();
  check_hotsort(hotsort_pick_target(&info, &target));
  return target;
}

DepthSort::DepthSort(Gpu& gpu, const VisibleList& list, bool ties_by_value) {
  // Some drivers report more lanes than they run.
  create_sorter(gpu, list.capacity, 0);
  if (!passes_self_test(gpu)) create_sorter(gpu, list.capacity, HOTSORT_TARGET_PORTABLE);

  sort_.flags = HOTSORT_SORT_DESCENDING | HOTSORT_SORT_COUNT_ON_DEVICE;
  sort_.count = list.capacity;
  sort_.device_count = list.count;
  sort_.keys_in = sort_.keys_out = list.depths;
  sort_.values_in = sort_.values_out = list.indices;
  if (ties_by_value) {
    // Atomics fill the list in another order each frame, so stable ties would flicker.
    sort_.flags |= HOTSORT_SORT_TIES_BY_VALUE;
    sort_.value_bits = std::bit_width(list.capacity);
  }

  VkDeviceSize scratch_bytes = 0;
  check_hotsort(sorter_.scratch_bytes(sort_, scratch_bytes));
  sort_.scratch = gpu.create_buffer(scratch_bytes, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT).whole();
}

void DepthSort::record(VkCommandBuffer commands) const {
  check_hotsort(sorter_.record(commands, &sort_));
}

void DepthSort::create_sorter(const Gpu& gpu, uint32_t max_count, uint32_t target_flags) {
  const HotSortTargetInfo target = target_info(gpu, target_flags);
  check_hotsort(hotsort_pick_target(&target, &target_));
  auto info = hotsort::sized<HotSortSorterInfo>();
  info.max_count = max_count;
  info.target_info = &target;
  info.device = gpu.device;
  check_hotsort(sorter_.create(info));
}

bool DepthSort::passes_self_test(Gpu& gpu) const {
  const Buffer verdict = gpu.create_buffer(sizeof(uint32_t), 0, Place::kHost);
  gpu.submit([&](VkCommandBuffer commands) {
    check_hotsort(sorter_.record_self_test(commands, verdict.whole()));
  });
  return *static_cast<const uint32_t*>(verdict.mapped) == HOTSORT_SELF_TEST_PASSED;
}
