// hs_vk.h, over the runtime's programs. A target's bundle holds one plan, which binds two buffers.
#include <hs/vk/hs_vk.h>

#include <new>

#include "hs_vk/inputs.h"
#include "runtime/vulkan/program.h"

namespace format = hotsort::format;
namespace runtime = hotsort::runtime;

struct hs_vk {
  runtime::Device device;
  runtime::Program program;
};

namespace {

HotSortResult initialize(hs_vk& hs, const hs_vk_target& target, VkPipelineCache cache) {
  const runtime::Reporter silent;
  format::Bundle bundle;
  if (const format::Fault fault = bundle.open(target.bundle, *target.bundle_bytes)) {
    return silent.fail(fault);
  }
  HOTSORT_TRY(hs.device.load(silent, vkGetDeviceProcAddr));
  return hs.program.create(silent, hs.device, bundle, *(*bundle.targets()).plans(), {cache});
}

void wait_for(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access) {
  if (stages == 0) return;
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, access,
                                VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  vkCmdPipelineBarrier(commands, stages, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier, 0,
                       nullptr, 0, nullptr);
}

uint64_t whole_slabs(const format::Plan& plan, uint64_t count) {
  const uint64_t slab = uint64_t{plan.property(format::Property::kSlabLanes)} *
                        plan.property(format::Property::kSlabRows);
  return (count + slab - 1) / slab * slab;
}

}  // namespace

hs_vk* hs_vk_create(const hs_vk_target* target, VkDevice device,
                    const VkAllocationCallbacks* allocator, VkPipelineCache pipeline_cache) {
  runtime::HostBlock block(allocator);
  if (target == nullptr || device == VK_NULL_HANDLE ||
      block.allocate({}, sizeof(hs_vk), VK_SYSTEM_ALLOCATION_SCOPE_OBJECT) != HOTSORT_SUCCESS) {
    return nullptr;
  }
  auto* hs = new (block.release()) hs_vk;
  hs->device.handle = device;
  if (allocator != nullptr) hs->device.callbacks = *allocator;
  if (initialize(*hs, *target, pipeline_cache) == HOTSORT_SUCCESS) return hs;
  hs_vk_release(hs);
  return nullptr;
}

void hs_vk_release(hs_vk* hs) {
  if (hs == nullptr) return;
  const runtime::Device device = hs->device;
  hs->program.destroy(device);
  runtime::HostBlock::free(device.allocator(), hs);
}

VkDescriptorSet hs_vk_ds_alloc(const hs_vk* hs, VkDescriptorPool pool) {
  VkDescriptorSetLayout layout = hs->program.set_layout();
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         pool, 1, &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  if (vkAllocateDescriptorSets(hs->device.handle, &info, &set) != VK_SUCCESS) return VK_NULL_HANDLE;
  return set;
}

void hs_vk_ds_bind(const hs_vk* hs, VkDescriptorSet set, VkCommandBuffer commands, VkBuffer input,
                   VkBuffer output) {
  const VkDescriptorBufferInfo buffers[] = {
      {input, 0, VK_WHOLE_SIZE}, {output != VK_NULL_HANDLE ? output : input, 0, VK_WHOLE_SIZE}};
  VkWriteDescriptorSet writes[2];
  for (uint32_t binding = 0; binding < 2; ++binding) {
    writes[binding] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                       nullptr,
                       set,
                       binding,
                       0,
                       1,
                       VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                       nullptr,
                       &buffers[binding]};
  }
  vkUpdateDescriptorSets(hs->device.handle, 2, writes, 0, nullptr);
  runtime::Recorder(hs->device, hs->program, commands).bind(set);
}

void hs_vk_pad(const hs_vk* hs, uint32_t count, uint32_t* padded_in, uint32_t* padded_out) {
  // Wrapping round would have the app size its buffers below the count.
  const uint64_t padded = whole_slabs(hs->program.plan(), count);
  *padded_in = *padded_out = padded < UINT32_MAX ? static_cast<uint32_t>(padded) : UINT32_MAX;
}

void hs_vk_sort(const hs_vk* hs, VkCommandBuffer commands, VkBuffer input,
                VkPipelineStageFlags input_stages, VkAccessFlagBits input_access, VkBuffer output,
                VkPipelineStageFlags output_stages, VkAccessFlagBits output_access, uint32_t count,
                uint32_t /*padded_in*/, uint32_t padded_out, bool linearize) {
  const format::Plan& plan = hs->program.plan();
  format::Inputs inputs;
  inputs[format::Input::kCount] = count;
  inputs[format::Input::kSlabOrder] = !linearize;
  inputs[hotsort::first::kPaddedCount] = padded_out;
  inputs[hotsort::first::kTwoBuffers] = output != VK_NULL_HANDLE && output != input;
  if (plan.misunderstood(inputs) != format::Input::kEnd) return;
  format::Values values;
  plan.evaluate(inputs, values);

  wait_for(commands, input_stages | output_stages,
           (input_stages != 0 ? input_access : 0) | (output_stages != 0 ? output_access : 0));
  runtime::Recorder recorder(hs->device, hs->program, commands);
  format::Dispatch dispatch;
  for (format::LiveDispatches live(plan, values); live.next(dispatch);) {
    recorder.barrier(dispatch.barrier);
    recorder.dispatch(dispatch, {}, {});
  }
}
