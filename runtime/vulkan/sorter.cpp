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

HotSortResult check_sorter_flags(const Reporter& reporter, const HotSortSorterInfo& info) {
  if (info.flags >= HOTSORT_SORTER_VALUE_FIRST * 2) {
    return reporter.fail(kInvalid, "The sorter flags 0x%X are unknown.", info.flags);
  }
  if ((info.flags & HOTSORT_SORTER_VALUE_FIRST) && !(info.flags & HOTSORT_SORTER_RECORDS)) {
    return reporter.fail(kInvalid, "HOTSORT_SORTER_VALUE_FIRST needs HOTSORT_SORTER_RECORDS.");
  }
  return HOTSORT_SUCCESS;
}

HotSortResult create_programs(HotSortSorter& sorter, const PhysicalDevice& physical,
                              const Selection& selection, const HotSortSorterInfo& info) {
  const Reporter& reporter = sorter.reporter;
  const PFN_vkGetDeviceProcAddr find = physical.vulkan.vkGetDeviceProcAddr;
  sorter.device.handle = info.device;
  if (info.allocator != nullptr) sorter.device.callbacks = *info.allocator;
  HOTSORT_TRY(sorter.device.load(reporter, find));
  if (!sorter.binds)
    HOTSORT_TRY(sorter.device.load_addresses(reporter, find, physical.api_version));
  if (info.flags & HOTSORT_SORTER_DEBUG_LABELS) {
    sorter.device.load_debug_utils(selection.info.get_instance_proc_addr, selection.info.instance);
  }

  const uint32_t lanes = selection.target.requirements.lanes;
  const PipelineOptions options{
      info.pipeline_cache, sorter.max_count,
      lanes != 0,          sorter.abilities.can_require(lanes) ? lanes : 0,
      info.parallel_for,   selection.info.user,
      info.flags};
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

HotSortTarget describe_pick(const PhysicalDevice& device, const Selection& selection) {
  HotSortTarget target = selection.describe();
  target.extension_count = device.list_extensions(target.features, target.extensions);
  return target;
}

HotSortResult give_target(const Reporter& reporter, HotSortTarget described,
                          HotSortTarget* target) {
  HOTSORT_TRY(check_given(reporter, target != nullptr, "The argument target"));
  if (target->size < HOTSORT_SIZE_THROUGH(HotSortTarget, reserved)) {
    return reporter.fail(kInvalid,
                         "HotSortTarget::size is %u; set it to the struct's sizeof, %llu.",
                         target->size, Long(sizeof described));
  }
  described.size = target->size;
  std::memcpy(target, &described,
              target->size < sizeof described ? target->size : sizeof described);
  return HOTSORT_SUCCESS;
}

}  // namespace

const char* hotsort_result_name(HotSortResult result) { return result_name(result); }

HotSortResult hotsort_pick_target(const HotSortTargetInfo* info, HotSortTarget* target) {
  PhysicalDevice device;
  Selection selection;
  HOTSORT_TRY(select(info, nullptr, device, selection));
  return give_target(selection.reporter, describe_pick(device, selection), target);
}

HotSortResult hotsort_create_sorter(const HotSortSorterInfo* info, HotSortSorter** sorter) {
  if (sorter != nullptr) *sorter = nullptr;
  if (info == nullptr || info->target_info == nullptr) return kInvalid;
  const Reporter reporter{info->target_info->on_error, info->target_info->user};
  HotSortSorterInfo asked;
  HOTSORT_TRY(read_sized(reporter, "HotSortSorterInfo", info,
                         offsetof(HotSortSorterInfo, parallel_for) + sizeof(void*), &asked,
                         sizeof asked));
  HOTSORT_TRY(check_given(reporter, sorter != nullptr, "The argument sorter"));
  HOTSORT_TRY(check_given(reporter, asked.device != VK_NULL_HANDLE, "device"));
  HOTSORT_TRY(check_sorter_flags(reporter, asked));
  PhysicalDevice physical;
  Selection selection;
  HOTSORT_TRY(select(asked.target_info, asked.allocator, physical, selection));
  if ((asked.flags & HOTSORT_SORTER_RECORDS) &&
      (selection.key_type->bits != 32 || selection.info.value_bytes != 4)) {
    return reporter.fail(kInvalid,
                         "HOTSORT_SORTER_RECORDS needs 32-bit keys with 4-byte values, not %s%s.",
                         selection.key_type->name, value_suffix(selection.info.value_bytes));
  }
  if (binds(selection.target) && asked.get_sets == nullptr) {
    return reporter.fail(kInvalid, "get_sets is null, but the target %s has bindings.",
                         selection.target.name);
  }

  HostBlock block(asked.allocator);
  HOTSORT_TRY(block.allocate(reporter, sizeof(HotSortSorter), VK_SYSTEM_ALLOCATION_SCOPE_OBJECT));
  auto* made = new (block.release()) HotSortSorter{
      selection.sorter(asked.max_count), describe_pick(physical, selection), asked.get_sets};
  made->flags = asked.flags;
  made->abilities.offer_multiprocessors(asked.multiprocessors, "the app");
  const HotSortResult result = create_programs(*made, physical, selection, asked);
  if (result == HOTSORT_SUCCESS) {
    *sorter = made;
  } else {
    hotsort_destroy_sorter(made);
  }
  return result;
}

HotSortResult hotsort_open_sorter(const HotSortDevice* device, const void* bundle,
                                  size_t bundle_bytes, HotSortSorter** sorter) {
  if (sorter != nullptr) *sorter = nullptr;
  if (device == nullptr) return kInvalid;
  const Reporter reporter{device->on_error, device->user};
  HotSortDevice given;
  HOTSORT_TRY(read_sized(reporter, "HotSortDevice", device,
                         HOTSORT_SIZE_THROUGH(HotSortDevice, user), &given, sizeof given));
  HotSortTargetInfo target_info = {sizeof target_info,
                                   0,
                                   bundle,
                                   bundle_bytes,
                                   given.get_instance_proc_addr,
                                   given.instance,
                                   given.physical_device,
                                   given.api_version};
  target_info.enabled_features = given.enabled_features | HOTSORT_FEATURE_NONE;
  target_info.on_error = given.on_error;
  target_info.user = given.user;
  HOTSORT_TRY(take_bundle_types(reporter, target_info));
  HotSortSorterInfo info = {sizeof info, 0, &target_info, given.device, given.pipeline_cache};
  info.flags = given.sorter_flags;
  info.get_sets = given.get_sets;
  return hotsort_create_sorter(&info, sorter);
}

HotSortResult hotsort_sorter_target(const HotSortSorter* sorter, HotSortTarget* target) {
  return sorter == nullptr ? kInvalid : give_target(sorter->reporter, sorter->target, target);
}

VkBufferUsageFlags hotsort_buffer_usage(const HotSortSorter* sorter, uint32_t operations) {
  VkBufferUsageFlags usage = sorter != nullptr && sorter->binds
                                 ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
                                 : VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  for (uint32_t id = 0; sorter != nullptr && id < kOperationCount; ++id) {
    const auto operation = static_cast<hotsort::format::Operation>(id);
    const bool asked = operations == 0 || (operations & operation_bit(operation));
    if (asked && sorter->ready(operation).plan.has_indirect_step()) {
      usage |= VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    }
  }
  return usage;
}

void hotsort_destroy_sorter(HotSortSorter* sorter) {
  if (sorter == nullptr) return;
  const Device device = sorter->device;
  for (Program& program : sorter->programs) program.destroy(device);
  HostBlock::free(device.allocator(), sorter);
}
