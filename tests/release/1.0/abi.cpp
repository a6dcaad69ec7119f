// What a program that was compiled against release 1.0 counts on: constants, the layout of structs
// where pointers have 64 bits, and the types of functions. Linking it finds each in the shared
// library.
#include <cstddef>
#include <hotsort/hotsort.hpp>
#include <type_traits>

#define MEMBER(Struct, name, offset, ...)                                     \
  static_assert((sizeof(void*) != 8 || offsetof(Struct, name) == (offset)) && \
                std::is_same_v<decltype(Struct::name), __VA_ARGS__>)

static_assert(HOTSORT_SUCCESS == 0);
static_assert(HOTSORT_ERROR_INVALID_ARGUMENT == 1);
static_assert(HOTSORT_ERROR_DAMAGED_BUNDLE == 2);
static_assert(HOTSORT_ERROR_NEWER_BUNDLE == 3);
static_assert(HOTSORT_ERROR_NOT_IN_BUNDLE == 4);
static_assert(HOTSORT_ERROR_DEVICE_UNFIT == 5);
static_assert(HOTSORT_ERROR_OUT_OF_MEMORY == 6);
static_assert(HOTSORT_ERROR_VULKAN == 7);
static_assert(HOTSORT_KEY_U32 == 1);
static_assert(HOTSORT_KEY_I32 == 2);
static_assert(HOTSORT_KEY_F32 == 3);
static_assert(HOTSORT_KEY_U64 == 4);
static_assert(HOTSORT_KEY_I64 == 5);
static_assert(HOTSORT_KEY_F64 == 6);
static_assert(HOTSORT_KEY_F16 == 7);
static_assert(HOTSORT_KEY_BF16 == 8);
static_assert(HOTSORT_OPERATION_SORT == 1);
static_assert(HOTSORT_OPERATION_SEGMENTED_SORT == 2);
static_assert(HOTSORT_OPERATION_RUN_TABLE == 4);
static_assert(HOTSORT_OPERATION_TOP_K == 8);
static_assert(HOTSORT_OPERATION_TOP_K_IMAGES == 16);
static_assert(HOTSORT_OPERATION_JOBS == 32);
static_assert(HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS == 1);
static_assert(HOTSORT_FEATURE_SHADER_INT64 == 2);
static_assert(HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL == 4);
static_assert(HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS == 8);
static_assert(HOTSORT_TARGET_PORTABLE == 1);
static_assert(HOTSORT_MAX_NAME_BYTES == 64);
static_assert(HOTSORT_MAX_EXTENSIONS == 8);
static_assert(HOTSORT_SCRATCH_ALIGNMENT == 16);
static_assert(HOTSORT_SELF_TEST_PASSED == 24589);
static_assert(HOTSORT_SORT_DESCENDING == 1);
static_assert(HOTSORT_SORT_ARGSORT == 2);
static_assert(HOTSORT_SORT_NO_KEY_OUTPUT == 4);
static_assert(HOTSORT_SORT_TIES_BY_VALUE == 8);
static_assert(HOTSORT_SORT_BIT_RANGE == 16);
static_assert(HOTSORT_SORT_COUNT_ON_DEVICE == 32);
static_assert(HOTSORT_SORT_NO_SCRATCH == 64);
static_assert(HOTSORT_SORT_SLAB_ORDER == 128);
static_assert(HOTSORT_SEGMENTS_BOUNDARIES == 0);
static_assert(HOTSORT_SEGMENTS_BEGINS_AND_ENDS == 1);
static_assert(HOTSORT_SEGMENTS_ROWS == 2);
static_assert(HOTSORT_SEGMENTED_COUNT_ON_DEVICE == 1);
static_assert(HOTSORT_SEGMENTED_LOCAL_POSITIONS == 2);
static_assert(HOTSORT_MAX_FIELD_BITS == 24);
static_assert(HOTSORT_RUN_TABLE_COUNT_ON_DEVICE == 1);
static_assert(HOTSORT_RUN_TABLE_MATCHES == 2);
static_assert(HOTSORT_TOP_K_SMALLEST == 1);
static_assert(HOTSORT_TOP_K_NO_KEY_OUTPUT == 2);
static_assert(HOTSORT_TOP_K_NO_INDEX_OUTPUT == 4);
static_assert(HOTSORT_TOP_K_LENGTHS_ON_DEVICE == 8);

static_assert(std::is_same_v<HotSortResult, int32_t>);
static_assert(std::is_same_v<HotSortErrorCallback, void (*)(void*, HotSortResult, const char*)>);
static_assert(std::is_same_v<HotSortBindKindCallback, void (*)(void*, VkCommandBuffer, uint32_t)>);

MEMBER(HotSortTargetInfo, size, 0, uint32_t);
MEMBER(HotSortTargetInfo, flags, 4, uint32_t);
MEMBER(HotSortTargetInfo, bundle, 8, const void*);
MEMBER(HotSortTargetInfo, bundle_bytes, 16, size_t);
MEMBER(HotSortTargetInfo, get_instance_proc_addr, 24, PFN_vkGetInstanceProcAddr);
MEMBER(HotSortTargetInfo, instance, 32, VkInstance);
MEMBER(HotSortTargetInfo, physical_device, 40, VkPhysicalDevice);
MEMBER(HotSortTargetInfo, api_version, 48, uint32_t);
MEMBER(HotSortTargetInfo, enabled_features, 52, uint32_t);
MEMBER(HotSortTargetInfo, key_type, 56, uint32_t);
MEMBER(HotSortTargetInfo, value_bytes, 60, uint32_t);
MEMBER(HotSortTargetInfo, operations, 64, uint32_t);
MEMBER(HotSortTargetInfo, reserved, 68, uint32_t);
MEMBER(HotSortTargetInfo, config_name, 72, const char*);
MEMBER(HotSortTargetInfo, on_error, 80, HotSortErrorCallback);
MEMBER(HotSortTargetInfo, user, 88, void*);

MEMBER(HotSortTarget, size, 0, uint32_t);
MEMBER(HotSortTarget, subgroup_lanes, 4, uint32_t);
MEMBER(HotSortTarget, config_name, 8, char[64]);
MEMBER(HotSortTarget, features, 72, uint32_t);
MEMBER(HotSortTarget, extension_count, 76, uint32_t);
MEMBER(HotSortTarget, extensions, 80, const char* [8]);
MEMBER(HotSortTarget, slab_lanes, 144, uint32_t);
MEMBER(HotSortTarget, slab_rows, 148, uint32_t);
MEMBER(HotSortTarget, block_count, 152, uint32_t);
MEMBER(HotSortTarget, reserved, 156, uint32_t);

MEMBER(HotSortFeatureStorage, opaque, 0, uint64_t[128]);
static_assert(sizeof(HotSortFeatureStorage) == 1024);

MEMBER(HotSortSorterInfo, size, 0, uint32_t);
MEMBER(HotSortSorterInfo, max_count, 4, uint32_t);
MEMBER(HotSortSorterInfo, target_info, 8, const HotSortTargetInfo*);
MEMBER(HotSortSorterInfo, device, 16, VkDevice);
MEMBER(HotSortSorterInfo, pipeline_cache, 24, VkPipelineCache);
MEMBER(HotSortSorterInfo, allocator, 32, const VkAllocationCallbacks*);
MEMBER(HotSortSorterInfo, algorithm, 40, const char*);
MEMBER(HotSortSorterInfo, parallel_for, 48,
       void (*)(void*, uint32_t, void (*)(void*, uint32_t), void*));

MEMBER(HotSortMemory, buffer, 0, VkBuffer);
MEMBER(HotSortMemory, offset, 8, VkDeviceSize);
MEMBER(HotSortMemory, bytes, 16, VkDeviceSize);
static_assert(sizeof(HotSortMemory) == 24);

MEMBER(HotSortSort, size, 0, uint32_t);
MEMBER(HotSortSort, flags, 4, uint32_t);
MEMBER(HotSortSort, count, 8, uint32_t);
MEMBER(HotSortSort, key_type, 12, uint32_t);
MEMBER(HotSortSort, keys_in, 16, HotSortMemory);
MEMBER(HotSortSort, keys_out, 40, HotSortMemory);
MEMBER(HotSortSort, values_in, 64, HotSortMemory);
MEMBER(HotSortSort, values_out, 88, HotSortMemory);
MEMBER(HotSortSort, scratch, 112, HotSortMemory);
MEMBER(HotSortSort, device_count, 136, HotSortMemory);
MEMBER(HotSortSort, typical_count, 160, uint32_t);
MEMBER(HotSortSort, low_bit, 164, uint32_t);
MEMBER(HotSortSort, high_bit, 168, uint32_t);
MEMBER(HotSortSort, value_bits, 172, uint32_t);

MEMBER(HotSortSegmentedSort, size, 0, uint32_t);
MEMBER(HotSortSegmentedSort, flags, 4, uint32_t);
MEMBER(HotSortSegmentedSort, sort, 8, const HotSortSort*);
MEMBER(HotSortSegmentedSort, layout, 16, uint32_t);
MEMBER(HotSortSegmentedSort, segment_count, 20, uint32_t);
MEMBER(HotSortSegmentedSort, row_length, 24, uint32_t);
MEMBER(HotSortSegmentedSort, row_stride, 28, uint32_t);
MEMBER(HotSortSegmentedSort, begins, 32, HotSortMemory);
MEMBER(HotSortSegmentedSort, ends, 56, HotSortMemory);
MEMBER(HotSortSegmentedSort, device_segment_count, 80, HotSortMemory);

MEMBER(HotSortRun, start, 0, uint32_t);
MEMBER(HotSortRun, count, 4, uint32_t);
MEMBER(HotSortRun, matches, 8, uint32_t);
MEMBER(HotSortRun, steps, 12, uint32_t);
static_assert(sizeof(HotSortRun) == 16);

MEMBER(HotSortRunTable, size, 0, uint32_t);
MEMBER(HotSortRunTable, flags, 4, uint32_t);
MEMBER(HotSortRunTable, count, 8, uint32_t);
MEMBER(HotSortRunTable, low_bit, 12, uint32_t);
MEMBER(HotSortRunTable, high_bit, 16, uint32_t);
MEMBER(HotSortRunTable, reserved, 20, uint32_t);
MEMBER(HotSortRunTable, keys, 24, HotSortMemory);
MEMBER(HotSortRunTable, table, 48, HotSortMemory);
MEMBER(HotSortRunTable, scratch, 72, HotSortMemory);
MEMBER(HotSortRunTable, device_count, 96, HotSortMemory);
MEMBER(HotSortRunTable, match_mask, 120, uint64_t);
MEMBER(HotSortRunTable, match_value, 128, uint64_t);
MEMBER(HotSortRunTable, same_mask, 136, uint64_t);
MEMBER(HotSortRunTable, differ_mask, 144, uint64_t);

MEMBER(HotSortTopK, size, 0, uint32_t);
MEMBER(HotSortTopK, flags, 4, uint32_t);
MEMBER(HotSortTopK, key_type, 8, uint32_t);
MEMBER(HotSortTopK, k, 12, uint32_t);
MEMBER(HotSortTopK, row_count, 16, uint32_t);
MEMBER(HotSortTopK, row_length, 20, uint32_t);
MEMBER(HotSortTopK, row_stride, 24, uint32_t);
MEMBER(HotSortTopK, reserved, 28, uint32_t);
MEMBER(HotSortTopK, keys_in, 32, HotSortMemory);
MEMBER(HotSortTopK, keys_out, 56, HotSortMemory);
MEMBER(HotSortTopK, indices_out, 80, HotSortMemory);
MEMBER(HotSortTopK, row_lengths, 104, HotSortMemory);
MEMBER(HotSortTopK, scratch, 128, HotSortMemory);
MEMBER(HotSortTopK, images, 152, VkDescriptorSet);

MEMBER(HotSortJobQueue, size, 0, uint32_t);
MEMBER(HotSortJobQueue, job_count, 4, uint32_t);
MEMBER(HotSortJobQueue, event_count, 8, uint32_t);
MEMBER(HotSortJobQueue, argument_bytes, 12, uint32_t);
MEMBER(HotSortJobQueue, kind_count, 16, uint32_t);
MEMBER(HotSortJobQueue, max_sort_count, 20, uint32_t);
MEMBER(HotSortJobQueue, round_sort_count, 24, uint32_t);
MEMBER(HotSortJobQueue, sort_flags, 28, uint32_t);
MEMBER(HotSortJobQueue, key_type, 32, uint32_t);
MEMBER(HotSortJobQueue, reserved, 36, uint32_t);
MEMBER(HotSortJobQueue, memory, 40, HotSortMemory);
MEMBER(HotSortJobQueue, bind_kind, 64, HotSortBindKindCallback);
MEMBER(HotSortJobQueue, user, 72, void*);

MEMBER(HotSortJobStatus, finished, 0, uint32_t);
MEMBER(HotSortJobStatus, failed, 4, uint32_t);
MEMBER(HotSortJobStatus, refused, 8, uint32_t);
MEMBER(HotSortJobStatus, left_over, 12, uint32_t);
MEMBER(HotSortJobStatus, events, 16, uint32_t);
static_assert(sizeof(HotSortJobStatus) == 20);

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
static_assert(has_method<HotSortResult(const HotSortSorterInfo&)>(&Sorter::create));
static_assert(has_method<const HotSortSorter*() const>(&Sorter::get));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortMemory&) const>(
    &Sorter::record_self_test));
static_assert(
    has_method<HotSortResult(const HotSortSort&, VkDeviceSize&) const>(&Sorter::scratch_bytes));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortSort*, uint32_t) const>(
    &Sorter::record));
static_assert(has_method<HotSortResult(const HotSortSegmentedSort&, VkDeviceSize&) const>(
    &Sorter::scratch_bytes));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortSegmentedSort*, uint32_t)
                             const>(&Sorter::record));
static_assert(
    has_method<HotSortResult(const HotSortRunTable&, VkDeviceSize&) const>(&Sorter::scratch_bytes));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortRunTable*, uint32_t) const>(
    &Sorter::record));
static_assert(
    has_method<HotSortResult(const HotSortTopK&, VkDeviceSize&) const>(&Sorter::scratch_bytes));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortTopK*, uint32_t) const>(
    &Sorter::record));
static_assert(has_method<VkDescriptorSetLayout() const>(&Sorter::top_k_set_layout));
static_assert(has_method<HotSortResult(const HotSortTopK&, VkDeviceSize&) const>(
    &Sorter::images_scratch_bytes));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortTopK*, uint32_t) const>(
    &Sorter::record_images));
static_assert(
    has_method<HotSortResult(const HotSortJobQueue&, VkDeviceSize&) const>(&Sorter::queue_bytes));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortJobQueue&) const>(
    &Sorter::record_reset));
static_assert(has_method<HotSortResult(VkCommandBuffer, const HotSortJobQueue&, uint32_t) const>(
    &Sorter::record_drain));
static_assert(std::is_same_v<decltype(hotsort::sized<HotSortSort>()), HotSortSort>);

}  // namespace

int main() {
  int missing = 0;
  missing +=
      is_missing<HotSortResult(const HotSortTargetInfo*, HotSortTarget*)>(hotsort_pick_target);
  missing += is_missing<HotSortResult(uint32_t, VkDeviceCreateInfo*, HotSortFeatureStorage*)>(
      hotsort_enable_features);
  missing +=
      is_missing<HotSortResult(const HotSortSorterInfo*, HotSortSorter**)>(hotsort_create_sorter);
  missing += is_missing<void(HotSortSorter*)>(hotsort_destroy_sorter);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, const HotSortMemory*)>(
      hotsort_record_self_test);
  missing += is_missing<HotSortResult(const HotSortSorter*, const HotSortSort*, VkDeviceSize*)>(
      hotsort_sort_scratch_bytes);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, uint32_t,
                                      const HotSortSort*)>(hotsort_record_sort);
  missing +=
      is_missing<HotSortResult(const HotSortSorter*, const HotSortSegmentedSort*, VkDeviceSize*)>(
          hotsort_segmented_sort_scratch_bytes);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, uint32_t,
                                      const HotSortSegmentedSort*)>(hotsort_record_segmented_sort);
  missing += is_missing<HotSortResult(const HotSortSorter*, const HotSortRunTable*, VkDeviceSize*)>(
      hotsort_run_table_scratch_bytes);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, uint32_t,
                                      const HotSortRunTable*)>(hotsort_record_run_table);
  missing += is_missing<HotSortResult(const HotSortSorter*, const HotSortTopK*, VkDeviceSize*)>(
      hotsort_top_k_scratch_bytes);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, uint32_t,
                                      const HotSortTopK*)>(hotsort_record_top_k);
  missing += is_missing<VkDescriptorSetLayout(const HotSortSorter*)>(hotsort_top_k_set_layout);
  missing += is_missing<HotSortResult(const HotSortSorter*, const HotSortTopK*, VkDeviceSize*)>(
      hotsort_top_k_images_scratch_bytes);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, uint32_t,
                                      const HotSortTopK*)>(hotsort_record_top_k_images);
  missing += is_missing<HotSortResult(const HotSortSorter*, const HotSortJobQueue*, VkDeviceSize*)>(
      hotsort_job_queue_bytes);
  missing +=
      is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, const HotSortJobQueue*)>(
          hotsort_record_job_queue_reset);
  missing += is_missing<HotSortResult(const HotSortSorter*, VkCommandBuffer, const HotSortJobQueue*,
                                      uint32_t)>(hotsort_record_job_queue_drain);
  return missing;
}
