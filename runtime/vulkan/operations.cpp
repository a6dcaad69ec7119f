// The operations' functions. runtime/core turns each request into steps, and a Recorder takes them.
#include "runtime/core/operations/operations.h"

#include "runtime/core/steps.h"
#include "runtime/vulkan/slot_sets.h"
#include "runtime/vulkan/sorter.h"

using namespace hotsort::runtime;  // NOLINT(google-build-using-namespace)

namespace {

HotSortResult record(const HotSortSorter* sorter, const Translator& translator,
                     VkCommandBuffer commands, uint32_t problem_count, const void* problems,
                     uint32_t rounds = 1) {
  if (sorter == nullptr) return kInvalid;
  HOTSORT_TRY(check_given(sorter->reporter, commands != VK_NULL_HANDLE, "The argument commands"));
  const Program& program = sorter->program(translator.operation);
  SlotSets sets(sorter->device, program);
  if (sorter->binds) {
    HOTSORT_TRY(give_steps(*sorter, translator, sets.counter(), problem_count, problems, rounds));
    if (const uint32_t count = sets.count(); count > 0) {
      const VkDescriptorSet* given =
          sorter->get_sets(sorter->reporter.user, commands, program.slots_layout(), count);
      if (given == nullptr) {
        return sorter->reporter.fail(HOTSORT_ERROR_OUT_OF_MEMORY,
                                     "get_sets did not give %u descriptor sets.", count);
      }
      sets.use(given);
    }
  }
  Recorder recorder(sorter->device, program, commands, &sets);
  const HotSortResult result =
      give_steps(*sorter, translator, recorder.backend(), problem_count, problems, rounds);
  recorder.finish();
  return result;
}

}  // namespace

HotSortResult hotsort_record_self_test(const HotSortSorter* sorter, VkCommandBuffer commands,
                                       const HotSortMemory* verdict) {
  const SelfTest problem{sizeof problem, verdict};
  return record(sorter, kSelfTest, commands, 1, &problem);
}

HotSortSort hotsort_sort_in_place(uint32_t key_type, uint32_t count, HotSortMemory keys,
                                  HotSortMemory values) {
  return {sizeof(HotSortSort), 0, count, key_type, keys, keys, values, values};
}

HotSortResult hotsort_sort_scratch_bytes(const HotSortSorter* sorter, const HotSortSort* sort,
                                         VkDeviceSize* bytes) {
  return scratch_bytes(sorter, kSort, sort, bytes);
}

HotSortResult hotsort_record_sort(const HotSortSorter* sorter, VkCommandBuffer commands,
                                  uint32_t sort_count, const HotSortSort* sorts) {
  return record(sorter, kSort, commands, sort_count, sorts);
}

HotSortResult hotsort_segmented_sort_scratch_bytes(const HotSortSorter* sorter,
                                                   const HotSortSegmentedSort* sort,
                                                   VkDeviceSize* bytes) {
  return scratch_bytes(sorter, kSegmentedSort, sort, bytes);
}

HotSortResult hotsort_record_segmented_sort(const HotSortSorter* sorter, VkCommandBuffer commands,
                                            uint32_t sort_count,
                                            const HotSortSegmentedSort* sorts) {
  return record(sorter, kSegmentedSort, commands, sort_count, sorts);
}

HotSortResult hotsort_run_table_scratch_bytes(const HotSortSorter* sorter,
                                              const HotSortRunTable* table, VkDeviceSize* bytes) {
  return scratch_bytes(sorter, kRunTable, table, bytes);
}

HotSortResult hotsort_record_run_table(const HotSortSorter* sorter, VkCommandBuffer commands,
                                       uint32_t table_count, const HotSortRunTable* tables) {
  return record(sorter, kRunTable, commands, table_count, tables);
}

HotSortResult hotsort_scan_scratch_bytes(const HotSortSorter* sorter, const HotSortScan* scan,
                                         VkDeviceSize* bytes) {
  return scratch_bytes(sorter, kScan, scan, bytes);
}

HotSortResult hotsort_record_scan(const HotSortSorter* sorter, VkCommandBuffer commands,
                                  uint32_t scan_count, const HotSortScan* scans) {
  return record(sorter, kScan, commands, scan_count, scans);
}

HotSortResult hotsort_select_scratch_bytes(const HotSortSorter* sorter, const HotSortSelect* select,
                                           VkDeviceSize* bytes) {
  return scratch_bytes(sorter, kSelect, select, bytes);
}

HotSortResult hotsort_record_select(const HotSortSorter* sorter, VkCommandBuffer commands,
                                    uint32_t select_count, const HotSortSelect* selects) {
  return record(sorter, kSelect, commands, select_count, selects);
}

HotSortResult hotsort_unique_scratch_bytes(const HotSortSorter* sorter, const HotSortUnique* unique,
                                           VkDeviceSize* bytes) {
  return scratch_bytes(sorter, kUnique, unique, bytes);
}

HotSortResult hotsort_record_unique(const HotSortSorter* sorter, VkCommandBuffer commands,
                                    uint32_t unique_count, const HotSortUnique* uniques) {
  return record(sorter, kUnique, commands, unique_count, uniques);
}

HotSortResult hotsort_record_gather(const HotSortSorter* sorter, VkCommandBuffer commands,
                                    uint32_t gather_count, const HotSortGather* gathers) {
  return record(sorter, kGather, commands, gather_count, gathers);
}

HotSortResult hotsort_top_k_scratch_bytes(const HotSortSorter* sorter, const HotSortTopK* top_k,
                                          VkDeviceSize* bytes) {
  return scratch_bytes(sorter, kTopK, top_k, bytes);
}

HotSortResult hotsort_record_top_k(const HotSortSorter* sorter, VkCommandBuffer commands,
                                   uint32_t top_k_count, const HotSortTopK* top_ks) {
  return record(sorter, kTopK, commands, top_k_count, top_ks);
}

VkDescriptorSetLayout hotsort_top_k_set_layout(const HotSortSorter* sorter) {
  if (sorter == nullptr) return VK_NULL_HANDLE;
  return sorter->program(hotsort::format::Operation::kTopKImages).set_layout();
}

HotSortResult hotsort_top_k_images_scratch_bytes(const HotSortSorter* sorter,
                                                 const HotSortTopK* top_k, VkDeviceSize* bytes) {
  return scratch_bytes(sorter, kTopKImageSizes, top_k, bytes);
}

HotSortResult hotsort_record_top_k_images(const HotSortSorter* sorter, VkCommandBuffer commands,
                                          uint32_t top_k_count, const HotSortTopK* top_ks) {
  return record(sorter, kTopKImages, commands, top_k_count, top_ks);
}

HotSortResult hotsort_job_queue_bytes(const HotSortSorter* sorter, const HotSortJobQueue* queue,
                                      VkDeviceSize* bytes) {
  return scratch_bytes(sorter, kJobQueueReset, queue, bytes);
}

HotSortResult hotsort_record_job_queue_reset(const HotSortSorter* sorter, VkCommandBuffer commands,
                                             const HotSortJobQueue* queue) {
  return record(sorter, kJobQueueReset, commands, 1, queue);
}

HotSortResult hotsort_record_job_queue_drain(const HotSortSorter* sorter, VkCommandBuffer commands,
                                             const HotSortJobQueue* queue, uint32_t rounds) {
  return record(sorter, kJobQueueRound, commands, 1, queue, rounds);
}
