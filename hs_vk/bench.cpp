// hs-vk-bench: times this device's targets of hs_vk.h, by the method of `hotsort bench`, as CSV.
#include <hs/vk/amd/gcn/u32/hs_target.h>
#include <hs/vk/amd/gcn/u64/hs_target.h>
#include <hs/vk/hs_vk.h>
#include <hs/vk/intel/gen8/u32/hs_target.h>
#include <hs/vk/intel/gen8/u64/hs_target.h>
#include <hs/vk/nvidia/sm_35/u32/hs_target.h>
#include <hs/vk/nvidia/sm_35/u64/hs_target.h>

#include <iostream>

#include "gen/support/error.h"
#include "gen/support/program.h"
#include "tools/harness/buffer.h"
#include "tools/harness/random.h"
#include "tools/harness/table.h"
#include "tools/harness/timer.h"

namespace hotsort::tools {
namespace {

// Uploads uniform keys. Returns their sum of hashes, which no order changes.
template <class Key>
uint64_t upload_keys(const Staging& staging, const Buffer& buffer) {
  uint64_t sum = 0;
  staging.upload(buffer.whole(), [&](uint64_t offset, std::span<char> piece) {
    for (size_t at = 0; at < piece.size(); at += sizeof(Key)) {
      const auto key = static_cast<Key>(scramble(offset + at));
      std::memcpy(&piece[at], &key, sizeof key);
      sum += scramble(key);
    }
  });
  return sum;
}

template <class Key>
void check_sorted(const Staging& staging, const Buffer& buffer, uint64_t sum) {
  Key previous = 0;
  staging.download(buffer.whole(), [&](uint64_t /*offset*/, std::span<char> piece) {
    for (size_t at = 0; at < piece.size(); at += sizeof(Key)) {
      Key key = 0;
      std::memcpy(&key, &piece[at], sizeof key);
      if (key < previous) throw Error("The output is out of order.");
      sum -= scramble(previous = key);
    }
  });
  if (sum != 0) throw Error("The output does not hold the input's keys.");
}

template <class Key>
void bench(const Gpu& gpu, Timer& timer, const hs_vk_target& target) {
  VkDevice device = gpu.device();
  const std::unique_ptr<hs_vk, void (*)(hs_vk*)> hs(
      hs_vk_create(&target, device, nullptr, VK_NULL_HANDLE), hs_vk_release);
  if (!hs) throw Error("hs_vk_create failed.");
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2};
  const VkDescriptorPoolCreateInfo pool_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
  VkDescriptorPool pool = VK_NULL_HANDLE;
  check_vulkan(vkCreateDescriptorPool(device, &pool_info, nullptr, &pool),
               "vkCreateDescriptorPool");
  const auto pool_owner = on_release([&] { vkDestroyDescriptorPool(device, pool, nullptr); });
  VkDescriptorSet set = hs_vk_ds_alloc(hs.get(), pool);
  if (set == VK_NULL_HANDLE) throw Error("hs_vk_ds_alloc failed.");

  for (uint32_t count = 1 << 10; count <= (gpu.is_software() ? 1 << 14 : 1 << 28); count *= 4) {
    uint32_t padded_in = 0;
    uint32_t padded_out = 0;
    hs_vk_pad(hs.get(), count, &padded_in, &padded_out);
    // The input's padding is not read, and the output's is all ones.
    const Buffer input(gpu, uint64_t{count} * sizeof(Key));
    const Buffer output(gpu, uint64_t{padded_out} * sizeof(Key));
    const Staging staging(gpu, output.bytes());
    const uint64_t sum =
        upload_keys<Key>(staging, input) + (padded_out - count) * scramble(~Key{0});
    const auto bind = [&](VkCommandBuffer commands) {
      hs_vk_ds_bind(hs.get(), set, commands, input.handle(), output.handle());
    };
    const auto sort = [&](VkCommandBuffer commands) {
      hs_vk_sort(hs.get(), commands, input.handle(), 0, {}, output.handle(), 0, {}, count,
                 padded_in, padded_out, true);
    };
    const double median_us = timer.median_us(count, sort, bind);
    check_sorted<Key>(staging, output, sum);
    std::cout << "hs_vk,u" << sizeof(Key) * 8 << "," << count << "," << fixed(median_us, 1)
              << std::endl;
  }
}

void run() {
  const Gpu gpu(std::make_shared<Instance>());
  Timer timer(gpu);
  const bool nvidia = gpu.properties().vendorID == 0x10DE;
  const bool amd = gpu.properties().vendorID == 0x1002;
  bench<uint32_t>(gpu, timer,
                  nvidia ? hs_nvidia_sm35_u32
                  : amd  ? hs_amd_gcn_u32
                         : hs_intel_gen8_u32);
  bench<uint64_t>(gpu, timer,
                  nvidia ? hs_nvidia_sm35_u64
                  : amd  ? hs_amd_gcn_u64
                         : hs_intel_gen8_u64);
}

}  // namespace
}  // namespace hotsort::tools

int main(int argc, char** argv) {
  return hotsort::run_program(argc, argv, "hs-vk-bench", "Times hs_vk.h on the first GPU.\n",
                              hotsort::tools::run);
}
