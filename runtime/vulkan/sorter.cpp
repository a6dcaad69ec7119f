// Making and destroying a sorter.
#include "runtime/vulkan/sorter.h"

#include <new>

#include "runtime/vulkan/selection.h"

namespace hotsort::runtime {
namespace {

using format::Operation;

HotSortResult report_unknown_algorithm(const Selection& selection, const char* algorithm) {
  Sentence known;
  for (const format::Plan plan : selection.target.plans()) {
    if (plan.operation == Operation::kSort) known.add("%s%s", known.empty() ? "" : ", ", plan.name);
  }
  return selection.reporter.fail(HOTSORT_ERROR_NOT_IN_BUNDLE,
                                 "The target %s has no algorithm \"%s\", only %s; see hotsort-gen "
                                 "--algorithms.",
                                 selection.target.name, algorithm, known.text());
}

HotSortResult initialize(HotSortSorter& sorter, const Selection& selection,
                         const HotSortSorterInfo& info) {
  const Reporter& reporter = sorter.reporter = selection.reporter;
  sorter.abilities = selection.abilities;
  sorter.key_type = selection.key_type;
  sorter.value_bytes = selection.info.value_bytes;
  sorter.max_count = info.max_count != 0 ? info.max_count : UINT32_MAX;
  sorter.device.handle = info.device;
  if (info.allocator != nullptr) sorter.device.callbacks = *info.allocator;
  HOTSORT_TRY(sorter.device.load(reporter, selection.vulkan.vkGetDeviceProcAddr));
  HOTSORT_TRY(sorter.device.load_addresses(reporter, selection.vulkan.vkGetDeviceProcAddr,
                                           sorter.abilities.api_version));

  const uint32_t lanes = selection.target.requirements.lanes;
  const PipelineOptions options{
      info.pipeline_cache, sorter.max_count,
      lanes != 0,          sorter.abilities.can_require(lanes) ? lanes : 0,
      info.parallel_for,   selection.info.user};
  for (uint32_t id = 0; id < static_cast<uint32_t>(Operation::kEnd); ++id) {
    const auto operation = static_cast<Operation>(id);
    if (!selection.wants(operation)) continue;
    const char* name = operation == Operation::kSort ? info.algorithm : nullptr;
    format::Plan plan;
    if (!selection.target.find_plan(operation, name, plan)) {
      return report_unknown_algorithm(selection, name);
    }
    HOTSORT_TRY(
        sorter.programs[id].create(reporter, sorter.device, selection.bundle, plan, options));
  }
  return HOTSORT_SUCCESS;
}

}  // namespace
}  // namespace hotsort::runtime

HotSortResult hotsort_create_sorter(const HotSortSorterInfo* info, HotSortSorter** sorter) {
  using namespace hotsort::runtime;
  if (sorter != nullptr) *sorter = nullptr;
  if (info == nullptr || info->target_info == nullptr) return HOTSORT_ERROR_INVALID_ARGUMENT;
  const Reporter reporter{info->target_info->on_error, info->target_info->user};
  HotSortSorterInfo asked;
  HOTSORT_TRY(read_sized(reporter, "HotSortSorterInfo", info,
                         offsetof(HotSortSorterInfo, parallel_for) + sizeof(void*), &asked,
                         sizeof asked));
  if (sorter == nullptr || asked.device == VK_NULL_HANDLE) {
    return reporter.fail(HOTSORT_ERROR_INVALID_ARGUMENT,
                         "The device, or the place for the sorter, is null.");
  }
  Selection selection;
  HOTSORT_TRY(selection.select(asked.target_info, asked.allocator));

  HostBlock block(asked.allocator);
  HOTSORT_TRY(block.allocate(reporter, sizeof(HotSortSorter), VK_SYSTEM_ALLOCATION_SCOPE_OBJECT));
  auto* made = new (block.release()) HotSortSorter;
  const HotSortResult result = initialize(*made, selection, asked);
  if (result == HOTSORT_SUCCESS) {
    *sorter = made;
  } else {
    hotsort_destroy_sorter(made);
  }
  return result;
}

void hotsort_destroy_sorter(HotSortSorter* sorter) {
  if (sorter == nullptr) return;
  const hotsort::runtime::Device device = sorter->device;
  for (hotsort::runtime::Program& program : sorter->programs) program.destroy(device);
  hotsort::runtime::HostBlock::free(device.allocator(), sorter);
}
