/* The first HotSort's interface: unsigned keys, ascending, on a plain Vulkan 1.1 device.
 *
 * Call hs_vk_create and hs_vk_ds_alloc once. Then, while recording: hs_vk_ds_bind, hs_vk_pad and
 * hs_vk_sort. New code is better served by <hotsort/hotsort.h>.
 */
#ifndef HOTSORT_HS_VK_H
#define HOTSORT_HS_VK_H

#include <stdbool.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

#include "hs_vk_target.h"

#ifdef __cplusplus
extern "C" {
#endif

struct hs_vk;

/* Null on failure. The targets for 64-bit keys may need shaderInt64. */
struct hs_vk* hs_vk_create(const struct hs_vk_target* target, VkDevice device,
                           const VkAllocationCallbacks* allocator, VkPipelineCache pipeline_cache);

/* The work that it recorded must have ended. Null is allowed. */
void hs_vk_release(struct hs_vk* hs);

/* One set of two storage buffers, which belongs to the pool. Null on failure. */
VkDescriptorSet hs_vk_ds_alloc(const struct hs_vk* hs, VkDescriptorPool pool);

/* Points the set at the whole buffers, and binds it. A null `output`, or `input` again, means in
 * place; two different buffers must not share memory. The set must not be in use by another
 * recorded sort. */
void hs_vk_ds_bind(const struct hs_vk* hs, VkDescriptorSet set, VkCommandBuffer commands,
                   VkBuffer input, VkBuffer output);

/* The keys that each buffer must have room for: `count`, rounded up to whole slabs. */
void hs_vk_pad(const struct hs_vk* hs, uint32_t count, uint32_t* padded_in, uint32_t* padded_out);

/* Sorts the first `count` keys into the output, and fills that with all-ones keys up to
 * `padded_out`. A separate input is not written. Without `linearize` the output is in slab order.
 * The buffers must be those that hs_vk_ds_bind() was given.
 *
 * The sort waits for each buffer's source stages, unless they are 0. Add a barrier after it, from
 * compute-stage writes. An output of 4 GiB or more cannot be bound, and records nothing. */
void hs_vk_sort(const struct hs_vk* hs, VkCommandBuffer commands, VkBuffer input,
                VkPipelineStageFlags input_stages, VkAccessFlagBits input_access, VkBuffer output,
                VkPipelineStageFlags output_stages, VkAccessFlagBits output_access, uint32_t count,
                uint32_t padded_in, uint32_t padded_out, bool linearize);

#ifdef __cplusplus
}
#endif

#endif /* HOTSORT_HS_VK_H */
