/* The manual quotes these. They are compiled, and not run. */
#include <hotsort/hotsort.h>
#include <hs/vk/hs_vk.h>
#include <hs/vk/nvidia/sm_35/u32/hs_target.h>

void sort_segments(const HotSortSorter* sorter, VkCommandBuffer commands, HotSortMemory keys,
                   uint32_t count, HotSortMemory boundaries, uint32_t segments,
                   HotSortMemory scratch) {
  HotSortSort whole = {.size = sizeof whole, .count = count, .keys_in = keys, .keys_out = keys};
  HotSortSegmentedSort sort = {
      .size = sizeof sort, .sort = &whole, .segment_count = segments, .begins = boundaries};
  VkDeviceSize bytes;
  hotsort_segmented_sort_scratch_bytes(sorter, &sort, &bytes);
  whole.scratch = scratch; /* Names its buffer, which has indirect usage. */
  hotsort_record_segmented_sort(sorter, commands, 1, &sort);
}

void tabulate_paths(const HotSortSorter* sorter, VkCommandBuffer commands, HotSortMemory sorted,
                    uint32_t count, HotSortMemory table) {
  /* For each path: how many block ids are multiples of 8, and how often x changes within one y. */
  HotSortRunTable runs = {.size = sizeof runs,
                          .flags = HOTSORT_RUN_TABLE_MATCHES,
                          .count = count,
                          .low_bit = 56, /* The path. */
                          .high_bit = 64,
                          .keys = sorted,
                          .table = table,
                          .match_mask = 7,
                          .match_value = 0,
                          .same_mask = 0xFFFULL << 44,    /* The tile's y. */
                          .differ_mask = 0xFFFULL << 32}; /* Its x. */
  hotsort_record_run_table(sorter, commands, 1, &runs);
}

void sort_as_the_first_hotsort_did(VkDevice device, VkDescriptorPool pool, VkCommandBuffer commands,
                                   VkBuffer input, VkBuffer output, uint32_t count) {
  struct hs_vk* hs = hs_vk_create(&hs_nvidia_sm35_u32, device, NULL, VK_NULL_HANDLE);
  VkDescriptorSet set = hs_vk_ds_alloc(hs, pool); /* One set of two storage buffers. */

  uint32_t padded_in, padded_out;
  hs_vk_pad(hs, count, &padded_in, &padded_out); /* Size the buffers by these. */

  hs_vk_ds_bind(hs, set, commands, input, output);
  hs_vk_sort(hs, commands, input, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
             output, 0, 0, count, padded_in, padded_out, true);
  /* Then a barrier from compute-stage writes. */
}
