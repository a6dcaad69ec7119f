// What release 1.1 adds to the things that a compiled program counts on: constants, the layout of
// structs where pointers have 64 bits, and the types of functions. Linking it finds each in the
// shared library.
#include <cstddef>
#include <hotsort/hotsort.hpp>
#include <type_traits>

#define MEMBER(Struct, name, offset, ...)                                     \
  static_assert((sizeof(void*) != 8 || offsetof(Struct, name) == (offset)) && \
                std::is_same_v<decltype(Struct::name), __VA_ARGS__>)

static_assert(HOTSORT_KEY_U16 == 9);
static_assert(HOTSORT_KEY_I16 == 10);
static_assert(HOTSORT_OPERATION_SCAN == 64);
static_assert(HOTSORT_OPERATION_SELECT == 128);
static_assert(HOTSORT_OPERATION_GATHER == 256);
static_assert(HOTSORT_OPERATION_UNIQUE == 512);
static_assert(HOTSORT_FEATURE_NONE == 32768);
static_assert(HOTSORT_TARGET_BINDINGS == 2);
static_assert(HOTSORT_MAX_REASON_BYTES == 252);
static_assert(HOTSORT_SORTER_DEBUG_LABELS == 1);
static_assert(HOTSORT_SORTER_NUMPY_ORDER == 2);
static_assert(HOTSORT_SORTER_RECORDS == 4);
static_assert(HOTSORT_SORTER_VALUE_FIRST == 8);
static_assert(HOTSORT_SEGMENTS_RUN_TABLE == 3);
static_assert(HOTSORT_SCAN_COUNT_ON_DEVICE == 1);
static_assert(HOTSORT_SCAN_INCLUSIVE == 2);
static_assert(HOTSORT_SELECT_COUNT_ON_DEVICE == 1);
static_assert(HOTSORT_SELECT_NO_KEYS == 2);
static_assert(HOTSORT_SELECT_NO_VALUES == 4);
static_assert(HOTSORT_SELECT_POSITIONS == 8);
static_assert(HOTSORT_UNIQUE_COUNT_ON_DEVICE == 1);
static_assert(HOTSORT_UNIQUE_BIT_RANGE == 2);
static_assert(HOTSORT_UNIQUE_NO_KEY_OUTPUT == 4);
static_assert(HOTSORT_UNIQUE_NO_BOUNDARY_OUTPUT == 8);
static_assert(HOTSORT_GATHER_COUNT_ON_DEVICE == 1);
static_assert(HOTSORT_TOP_K_BEGINS_ON_DEVICE == 16);
static_assert(HOTSORT_TOP_K_UNSORTED == 32);

MEMBER(HotSortTarget, storage_buffers, 160, uint32_t);
MEMBER(HotSortTarget, portable_reason, 164, char[HOTSORT_MAX_REASON_BYTES]);
MEMBER(HotSortSorterInfo, multiprocessors, 56, uint32_t);
MEMBER(HotSortSorterInfo, flags, 60, uint32_t);
MEMBER(HotSortSorterInfo, get_sets, 64, HotSortGetSets);
MEMBER(HotSortDevice, size, 0, uint32_t);
MEMBER(HotSortDevice, api_version, 4, uint32_t);
MEMBER(HotSortDevice, get_instance_proc_addr, 8, PFN_vkGetInstanceProcAddr);
MEMBER(HotSortDevice, instance, 16, VkInstance);
MEMBER(HotSortDevice, physical_device, 24, VkPhysicalDevice);
MEMBER(HotSortDevice, device, 32, VkDevice);
MEMBER(HotSortDevice, enabled_features, 40, uint32_t);
MEMBER(HotSortDevice, sorter_flags, 44, uint32_t);
MEMBER(HotSortDevice, pipeline_cache, 48, VkPipelineCache);
MEMBER(HotSortDevice, get_sets, 56, HotSortGetSets);
MEMBER(HotSortDevice, on_error, 64, HotSortErrorCallback);
MEMBER(HotSortDevice, user, 72, void*);
MEMBER(HotSortScan, size, 0, uint32_t);
MEMBER(HotSortScan, flags, 4, uint32_t);
MEMBER(HotSortScan, count, 8, uint32_t);
MEMBER(HotSortScan, workgroup_size, 12, uint32_t);
MEMBER(HotSortScan, words_in, 16, HotSortMemory);
MEMBER(HotSortScan, sums_out, 40, HotSortMemory);
MEMBER(HotSortScan, scratch, 64, HotSortMemory);
MEMBER(HotSortScan, device_count, 88, HotSortMemory);
MEMBER(HotSortScan, total_out, 112, HotSortMemory);
MEMBER(HotSortScan, grid_out, 136, HotSortMemory);
MEMBER(HotSortSelect, size, 0, uint32_t);
MEMBER(HotSortSelect, flags, 4, uint32_t);
MEMBER(HotSortSelect, count, 8, uint32_t);
MEMBER(HotSortSelect, workgroup_size, 12, uint32_t);
MEMBER(HotSortSelect, keep, 16, HotSortMemory);
MEMBER(HotSortSelect, keys_in, 40, HotSortMemory);
MEMBER(HotSortSelect, keys_out, 64, HotSortMemory);
MEMBER(HotSortSelect, values_in, 88, HotSortMemory);
MEMBER(HotSortSelect, values_out, 112, HotSortMemory);
MEMBER(HotSortSelect, positions_out, 136, HotSortMemory);
MEMBER(HotSortSelect, scratch, 160, HotSortMemory);
MEMBER(HotSortSelect, device_count, 184, HotSortMemory);
MEMBER(HotSortSelect, count_out, 208, HotSortMemory);
MEMBER(HotSortSelect, grid_out, 232, HotSortMemory);
MEMBER(HotSortUnique, size, 0, uint32_t);
MEMBER(HotSortUnique, flags, 4, uint32_t);
MEMBER(HotSortUnique, count, 8, uint32_t);
MEMBER(HotSortUnique, workgroup_size, 12, uint32_t);
MEMBER(HotSortUnique, low_bit, 16, uint32_t);
MEMBER(HotSortUnique, high_bit, 20, uint32_t);
MEMBER(HotSortUnique, keys_in, 24, HotSortMemory);
MEMBER(HotSortUnique, keys_out, 48, HotSortMemory);
MEMBER(HotSortUnique, boundaries_out, 72, HotSortMemory);
MEMBER(HotSortUnique, scratch, 96, HotSortMemory);
MEMBER(HotSortUnique, device_count, 120, HotSortMemory);
MEMBER(HotSortUnique, count_out, 144, HotSortMemory);
MEMBER(HotSortUnique, grid_out, 168, HotSortMemory);
MEMBER(HotSortGather, size, 0, uint32_t);
MEMBER(HotSortGather, flags, 4, uint32_t);
MEMBER(HotSortGather, count, 8, uint32_t);
MEMBER(HotSortGather, element_bytes, 12, uint32_t);
MEMBER(HotSortGather, elements_in, 16, HotSortMemory);
MEMBER(HotSortGather, indices, 40, HotSortMemory);
MEMBER(HotSortGather, elements_out, 64, HotSortMemory);
MEMBER(HotSortGather, device_count, 88, HotSortMemory);
MEMBER(HotSortTopK, row_begins, 160, HotSortMemory);

static_assert(
    std::is_same_v<HotSortGetSets, const VkDescriptorSet* (*)(void*, VkCommandBuffer,
                                                              VkDescriptorSetLayout, uint32_t)>);

namespace {

template <class Function>
int is_missing(Function* function) {
  Function* volatile kept = function;
  return kept == nullptr;
}

template <class Method>
constexpr bool has_method(Method hotsort::Sorter::*) {
  return true;
}

using hotsort::Sorter;
static_assert(has_method<HotSortResult(const HotSortDevice&, const void*, size_t)>(&Sorter::open));
static_assert(has_method<HotSortResult(HotSortTarget&) const>(&Sorter::target));
static_assert(has_method<VkBufferUsageFlags(uint32_t) const>(&Sorter::buffer_usage));
static_assert(
    has_method<HotSortResult(const HotSortScan&, VkDeviceSize&) const>(&Sorter::scratch_bytes));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortScan*, uint32_t) const>(
    &Sorter::record));
static_assert(
    has_method<HotSortResult(const HotSortSelect&, VkDeviceSize&) const>(&Sorter::scratch_bytes));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortSelect*, uint32_t) const>(
    &Sorter::record));
static_assert(
    has_method<HotSortResult(const HotSortUnique&, VkDeviceSize&) const>(&Sorter::scratch_bytes));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortUnique*, uint32_t) const>(
    &Sorter::record));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortGather*, uint32_t) const>(
    &Sorter::record));

}  // namespace

int main() {
  int missing = 0;
  missing += is_missing<const char*(HotSortResult)>(hotsort_result_name);
  missing += is_missing<HotSortResult(const HotSortDevice*, const void*, size_t, HotSortSorter**)>(
      hotsort_open_sorter);
  missing += is_missing<HotSortResult(const HotSortSorter*, HotSortTarget*)>(hotsort_sorter_target);
  missing += is_missing<VkBufferUsageFlags(const HotSortSorter*, uint32_t)>(hotsort_buffer_usage);
  missing += is_missing<HotSortSort(uint32_t, uint32_t, HotSortMemory, HotSortMemory)>(
      hotsort_sort_in_place);
  missing += is_missing<HotSortResult(const HotSortSorter*, const HotSortScan*, VkDeviceSize*)>(
      hotsort_scan_scratch_bytes);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, uint32_t,
                                      const HotSortScan*)>(hotsort_record_scan);
  missing += is_missing<HotSortResult(const HotSortSorter*, const HotSortSelect*, VkDeviceSize*)>(
      hotsort_select_scratch_bytes);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, uint32_t,
                                      const HotSortSelect*)>(hotsort_record_select);
  missing += is_missing<HotSortResult(const HotSortSorter*, const HotSortUnique*, VkDeviceSize*)>(
      hotsort_unique_scratch_bytes);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, uint32_t,
                                      const HotSortUnique*)>(hotsort_record_unique);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, uint32_t,
                                      const HotSortGather*)>(hotsort_record_gather);
  return missing;
}
