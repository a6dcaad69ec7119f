/* docs/recipes.md quotes these. They are compiled, and not run. */
#include <hotsort/hotsort.h>

void from_vulkan_radix_sort(const HotSortSorter* sorter, VkCommandBuffer commands,
                            uint32_t capacity, HotSortMemory keys, HotSortMemory values,
                            HotSortMemory count_word, HotSortMemory storage) {
  HotSortSort sort = hotsort_sort_in_place(HOTSORT_KEY_U32, capacity, keys, values);
  sort.flags = HOTSORT_SORT_COUNT_ON_DEVICE;
  sort.device_count = count_word;
  sort.scratch = storage;
  hotsort_record_sort(sorter, commands, 1, &sort);
}

void from_fidelityfx(const HotSortSorter* sorter, VkCommandBuffer commands, uint32_t max_entries,
                     uint32_t key_count, HotSortMemory keys, HotSortMemory payload,
                     HotSortMemory (*make_buffer)(VkDeviceSize, VkBufferUsageFlags)) {
  /* Once, for the largest count. */
  HotSortSort sort = hotsort_sort_in_place(HOTSORT_KEY_U32, max_entries, keys, payload);
  VkDeviceSize bytes = 0;
  hotsort_sort_scratch_bytes(sorter, &sort, &bytes);
  if (bytes > 0) sort.scratch = make_buffer(bytes, hotsort_buffer_usage(sorter, 0));
  /* Each frame. */
  sort.count = key_count;
  hotsort_record_sort(sorter, commands, 1, &sort);
}

void from_cub(const HotSortSorter* sorter, VkCommandBuffer commands, uint32_t count,
              const HotSortMemory keys[2], const HotSortMemory values[2],
              HotSortMemory temp_storage) {
  const HotSortSort sort = {.size = sizeof sort,
                            .flags = HOTSORT_SORT_BIT_RANGE,
                            .count = count,
                            .keys_in = keys[0],
                            .keys_out = keys[1],
                            .values_in = values[0],
                            .values_out = values[1],
                            .scratch = temp_storage,
                            .low_bit = 0,
                            .high_bit = 30};
  hotsort_record_sort(sorter, commands, 1, &sort);
}

void splat_frame(const HotSortSorter* sorter, VkCommandBuffer commands, uint32_t splat_count,
                 HotSortMemory depths, HotSortMemory ids, HotSortMemory visible_count,
                 HotSortMemory scratch) {
  HotSortSort sort = hotsort_sort_in_place(HOTSORT_KEY_F32, splat_count, depths, ids);
  sort.flags = HOTSORT_SORT_DESCENDING | HOTSORT_SORT_TIES_BY_VALUE | HOTSORT_SORT_COUNT_ON_DEVICE;
  sort.value_bits = 24; /* Under 2^24 splats. */
  sort.device_count = visible_count;
  sort.scratch = scratch;
  hotsort_record_sort(sorter, commands, 1, &sort);
}

typedef struct Frame {
  VkDevice device;
  VkDescriptorPool pool;
  VkDescriptorSet sets[256];
} Frame;

const VkDescriptorSet* get_sets(void* user, VkCommandBuffer commands, VkDescriptorSetLayout layout,
                                uint32_t count) {
  (void)commands;
  Frame* frame = user; /* With frames in flight, find it by `commands`. */
  const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                            frame->pool, 1, &layout};
  for (uint32_t i = 0; i < count; ++i) {
    if (i == 256 || vkAllocateDescriptorSets(frame->device, &info, &frame->sets[i]) != VK_SUCCESS)
      return NULL;
  }
  return frame->sets;
}
