/* A C program as it would have been written for the first HotSort.
 *
 *   hs-vk-client TARGET [--no-validation]
 */
#include <hs/vk/amd/gcn/u32/hs_target.h>
#include <hs/vk/amd/gcn/u64/hs_target.h>
#include <hs/vk/hs_vk.h>
#include <hs/vk/intel/gen8/u32/hs_target.h>
#include <hs/vk/intel/gen8/u64/hs_target.h>
#include <hs/vk/nvidia/sm_35/u32/hs_target.h>
#include <hs/vk/nvidia/sm_35/u64/hs_target.h>
#include <hs/vk/test/native8/u32/hs_target.h>
#include <string.h>

#include "device.h"

static const struct {
  const char* name;
  const struct hs_vk_target* target;
  uint8_t key_words;
} targets[] = {{"amd_u32", &hs_amd_gcn_u32, 1},        {"amd_u64", &hs_amd_gcn_u64, 2},
               {"intel_u32", &hs_intel_gen8_u32, 1},   {"intel_u64", &hs_intel_gen8_u64, 2},
               {"nvidia_u32", &hs_nvidia_sm35_u32, 1}, {"nvidia_u64", &hs_nvidia_sm35_u64, 2},
               {"native8_u32", &HS_TARGET_NAME, 1}};

enum placement { SEPARATE, NULL_OUTPUT, SAME_BUFFER, PLACEMENTS };
enum { CANARY = 0x5A, CANARY_KEYS = 64 };

struct app {
  struct device device;
  struct hs_vk_target_config config;
  struct hs_vk* hs;
  VkDescriptorSet set;
};

static size_t key_bytes(const struct app* app) { return (size_t)app->config.words.key * 4; }

static uint64_t key_at(const struct app* app, const struct buffer* buffer, size_t index) {
  const void* keys = buffer->bytes;
  return key_bytes(app) == 8 ? ((const uint64_t*)keys)[index] : ((const uint32_t*)keys)[index];
}

static int compare_keys(const void* a, const void* b) {
  const uint64_t first = *(const uint64_t*)a, second = *(const uint64_t*)b;
  return (first > second) - (first < second);
}

/* One byte in four is 0xFF, for ties and for keys that look like padding. */
static void fill_randomly(unsigned char* bytes, size_t count) {
  static uint64_t state = 1;
  for (size_t i = 0; i < count; ++i) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    bytes[i] = (state >> 40 & 3) == 0 ? 0xFF : (unsigned char)(state >> 56);
  }
}

static size_t place_of(const struct app* app, size_t rank, bool linearize) {
  const size_t lanes = (size_t)1 << app->config.slab.width_log2, rows = app->config.slab.height;
  const size_t within = rank % (lanes * rows);
  return linearize ? rank : rank - within + within % rows * lanes + within / rows;
}

static void check_output(const struct app* app, const struct buffer* source,
                         const struct buffer* output, uint32_t count, uint32_t padded,
                         bool linearize) {
  uint64_t* sorted = malloc((count + 1) * sizeof *sorted);
  REQUIRE(sorted != NULL);
  for (size_t i = 0; i < count; ++i) sorted[i] = key_at(app, source, i);
  qsort(sorted, count, sizeof *sorted, compare_keys);
  const uint64_t all_ones = key_bytes(app) == 8 ? UINT64_MAX : UINT32_MAX;
  for (size_t rank = 0; rank < padded; ++rank) {
    REQUIRE(key_at(app, output, place_of(app, rank, linearize)) ==
            (rank < count ? sorted[rank] : all_ones));
  }
  for (size_t i = 0; i < CANARY_KEYS * key_bytes(app); ++i) {
    REQUIRE(output->bytes[padded * key_bytes(app) + i] == CANARY);
  }
  free(sorted);
}

/* The buffers are sized for `capacity`. Both are written just before the sort, so that the
 * validation layer sees a hazard unless the sort waits for them. */
static void check_sort(const struct app* app, uint32_t count, uint32_t capacity,
                       enum placement placement, bool linearize) {
  printf("%u keys of %u, placement %d, linearize %d\n", count, capacity, placement, linearize);
  uint32_t padded_in = 0, padded_out = 0;
  hs_vk_pad(app->hs, capacity, &padded_in, &padded_out);
  REQUIRE(padded_out >= capacity && padded_in >= padded_out);
  const size_t bytes = (padded_in + CANARY_KEYS) * key_bytes(app);
  const struct buffer source = create_buffer(&app->device, bytes);
  const struct buffer input = create_buffer(&app->device, bytes);
  const struct buffer output = create_buffer(&app->device, bytes);
  memset(source.bytes, CANARY, bytes);
  fill_randomly(source.bytes, count * key_bytes(app));

  VkCommandBuffer commands = begin_commands(&app->device);
  const VkBufferCopy whole = {0, 0, bytes};
  vkCmdCopyBuffer(commands, source.handle, input.handle, 1, &whole);
  vkCmdFillBuffer(commands, output.handle, 0, bytes, CANARY * 0x01010101U);
  const VkBuffer outputs[PLACEMENTS] = {output.handle, VK_NULL_HANDLE, input.handle};
  hs_vk_ds_bind(app->hs, app->set, commands, input.handle, outputs[placement]);
  hs_vk_sort(app->hs, commands, input.handle,
             placement == SAME_BUFFER ? 0 : VK_PIPELINE_STAGE_TRANSFER_BIT,
             VK_ACCESS_TRANSFER_WRITE_BIT, outputs[placement],
             placement == NULL_OUTPUT ? 0 : VK_PIPELINE_STAGE_TRANSFER_BIT,
             VK_ACCESS_TRANSFER_WRITE_BIT, count, padded_in, padded_out, linearize);
  finish_commands(&app->device, commands);

  check_output(app, &source, placement == SEPARATE ? &output : &input, count, padded_out,
               linearize);
  REQUIRE(placement != SEPARATE || memcmp(input.bytes, source.bytes, bytes) == 0);
  destroy_buffer(&app->device, &source);
  destroy_buffer(&app->device, &input);
  destroy_buffer(&app->device, &output);
}

static void check_sorts(const struct app* app) {
  const uint32_t slab = (uint32_t)app->config.slab.height << app->config.slab.width_log2;
  const uint32_t block = slab * app->config.block.slabs;
  const uint32_t counts[] = {0, 1, 33, slab, slab + 1, block - 1, block, block + 1, 3 * block + 5};
  for (size_t i = 0; i < sizeof counts / sizeof *counts; ++i) {
    for (int placement = 0; placement < PLACEMENTS; ++placement) {
      check_sort(app, counts[i], counts[i], placement, true);
      check_sort(app, counts[i], counts[i], placement, false);
    }
  }
  check_sort(app, 7, 2 * block, SEPARATE, false);
  check_sort(app, 70 * block + 9, 70 * block + 9, SEPARATE, true);

  uint32_t padded_in = 0, padded_out = 0;
  hs_vk_pad(app->hs, UINT32_MAX - 1, &padded_in, &padded_out);
  REQUIRE(padded_in == UINT32_MAX && padded_out == UINT32_MAX);
}

static VKAPI_ATTR void* VKAPI_CALL allocate_nothing(void* user, size_t bytes, size_t alignment,
                                                    VkSystemAllocationScope scope) {
  (void)user, (void)bytes, (void)alignment, (void)scope;
  return NULL;
}

static VKAPI_ATTR void VKAPI_CALL free_nothing(void* user, void* block) {
  (void)user;
  REQUIRE(block == NULL);
}

int main(int argc, char** argv) {
  REQUIRE(argc >= 2);
  const struct hs_vk_target* target = NULL;
  for (size_t i = 0; i < sizeof targets / sizeof *targets; ++i) {
    const struct hs_vk_target_config* config = &targets[i].target->config;
    REQUIRE(config->words.key == targets[i].key_words && config->words.val == 0);
    if (strcmp(argv[1], targets[i].name) == 0) target = targets[i].target;
  }
  REQUIRE(target != NULL);

  struct app app = {open_device(argc == 2), target->config};
  VkDevice device = app.device.handle;
  const VkAllocationCallbacks exhausted = {.pfnAllocation = allocate_nothing,
                                           .pfnFree = free_nothing};
  REQUIRE(hs_vk_create(target, device, &exhausted, VK_NULL_HANDLE) == NULL);
  REQUIRE(hs_vk_create(NULL, device, NULL, VK_NULL_HANDLE) == NULL);
  app.hs = hs_vk_create(target, device, NULL, VK_NULL_HANDLE);
  REQUIRE(app.hs != NULL);

  const VkDescriptorPoolSize two_buffers = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2};
  const VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                .maxSets = 1, .poolSizeCount = 1,
                                                .pPoolSizes = &two_buffers};
  VkDescriptorPool pool = VK_NULL_HANDLE;
  REQUIRE(vkCreateDescriptorPool(device, &pool_info, NULL, &pool) == VK_SUCCESS);
  app.set = hs_vk_ds_alloc(app.hs, pool);
  REQUIRE(app.set != VK_NULL_HANDLE);

  check_sorts(&app);

  vkDestroyDescriptorPool(device, pool, NULL);
  hs_vk_release(app.hs);
  close_device(&app.device);
  return 0;
}
