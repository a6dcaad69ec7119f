// Picking a target, and making and destroying its sorter.
#include "runtime/vulkan/sorter.h"

#include <new>

#include "runtime/core/selection.h"
#include "runtime/vulkan/physical_device.h"

using namespace hotsort::runtime;  // NOLINT(google-build-using-namespace)

namespace {

HotSortResult select(const HotSortTargetInfo* info, const VkAllocationCallbacks* allocator,
                     PhysicalDevice& device, Selection& selection) {
  HOTSORT_TRY(selection.read(info));
  HOTSORT_TRY(device.query(selection.reporter, selection.info, allocator));
  return selection.pick(device.abilities);
}

HotSortResult create_programs(HotSortSorter& sorter, const PhysicalDevice& physical,
                              const Selection& selection, const HotSortSorterInfo& info) {
  const Reporter& reporter = sorter.reporter;
  const PFN_vkGetDeviceProcAddr find = physical.vulkan.vkGetDeviceProcAddr;
  sorter.device.handle = info.device;
  if (info.allocator != nullptr) sorter.device.callbacks = *info.allocator;
  HOTSORT_TRY(sorter.device.load(reporter, find));
  HOTSORT_TRY(sorter.device.load_addresses(reporter, find, physical.api_version));

  const uint32_t lanes = selection.target.requirements.lanes;
  const PipelineOptions options{
      info.pipeline_cache, sorter.max_count,
      lanes != 0,          sorter.abilities.can_require(lanes) ? lanes : 0,
      info.parallel_for,   selection.info.user};
  for (uint32_t id = 0; id < kOperationCount; ++id) {
    const auto operation = static_cast<hotsort::format::Operation>(id);
    if (!selection.wants(operation)) continue;
    hotsort::format::Plan plan;
    HOTSORT_TRY(selection.find_plan(operation, info.algorithm, plan));
    HOTSORT_TRY(
        sorter.programs[id].create(reporter, sorter.device, selection.bundle, plan, options));
    sorter.plans[id] = sorter.programs[id].ready();
  }
  return HOTSORT_SUCCESS;
}

}  // namespace

HotSortResult hotsort_pick_target(const HotSortTargetInfo* info, HotSortTarget* target) {
  PhysicalDevice device;
  Selection selection;
  HOTSORT_TRY(select(info, nullptr, device, selection));
  if (target == nullptr || target->size < HOTSORT_SIZE_THROUGH(HotSortTarget, reserved)) {
    return selection.reporter.fail(kInvalid,
                                   "The HotSortTarget is null, or its size is not its sizeof.");
  }
  HotSortTarget described = selection.describe();
  described.size = target->size;
  described.extension_count = device.list_extensions(described.features, described.extensions);
  std::memcpy(target, &described,
              target->size < sizeof described ? target->size : sizeof described);
  return HOTSORT_SUCCESS;
}

HotSortResult hotsort_create_sorter(const HotSortSorterInfo* info, HotSortSorter** sorter) {
  if (sorter != nullptr) *sorter = nullptr;
  if (info == nullptr || info->target_info == nullptr) return kInvalid;
  const Reporter reporter{info->target_info->on_error, info->target_info->user};
  HotSortSorterInfo asked;
  HOTSORT_TRY(read_sized(reporter, "HotSortSorterInfo", info,
                         offsetof(HotSortSorterInfo, parallel_for) + sizeof(void*), &asked,
                         sizeof asked));
  if (sorter == nullptr || asked.device == VK_NULL_HANDLE) {
    return reporter.fail(kInvalid, "The device, or the place for the sorter, is null.");
  }
  PhysicalDevice physical;
  Selection selection;
  HOTSORT_TRY(select(asked.target_info, asked.allocator, physical, selection));

  HostBlock block(asked.allocator);
  HOTSORT_TRY(block.allocate(reporter, sizeof(HotSortSorter), VK_SYSTEM_ALLOCATION_SCOPE_OBJECT));
  auto* made = new (block.release()) HotSortSorter{selection.sorter(asked.max_count)};
  made->abilities.offer_multiprocessors(asked.multiprocessors, "the app");
  const HotSortResult result = create_programs(*made, physical, selection, asked);
  if (result == HOTSORT_SUCCESS) {
    *sorter = made;
  } else {
    hotsort_destroy_sorter(made);
  }
  return result;
}

void hotsort_destroy_sorter(HotSortSorter* sorter) {
  if (sorter == nullptr) return;
  const Device device = sorter->device;
  for (Program& program : sorter->programs) program.destroy(device);
  HostBlock::free(device.allocator(), sorter);
}
