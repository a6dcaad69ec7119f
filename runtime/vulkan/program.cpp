#include "runtime/vulkan/program.h"

#include <bit>

#include "runtime/format/spirv.h"
#include "runtime/vulkan/slot_sets.h"

namespace hotsort::runtime {
namespace {

HotSortResult create_module(const Reporter& reporter, const Device& device,
                            const format::PackedSpirv& spirv, VkShaderModule& module,
                            uint32_t& push_addresses) {
  HostBlock block(device.allocator());
  HOTSORT_TRY(block.allocate(reporter, spirv.size() * 4, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND));
  spirv.unpack(block.as<uint32_t>());
  push_addresses = format::find_push_addresses({block.as<uint32_t>(), spirv.size()});
  const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      spirv.size() * 4, block.as<uint32_t>()};
  VkShaderModule made = VK_NULL_HANDLE;
  HOTSORT_TRY(check(reporter,
                    device.vkCreateShaderModule(device.handle, &info, device.allocator(), &made),
                    "vkCreateShaderModule"));
  module = made;
  return HOTSORT_SUCCESS;
}

// Bindings past `types` are storage buffers.
HotSortResult create_set_layout(const Reporter& reporter, const Device& device, uint32_t count,
                                format::Words types, VkDescriptorSetLayout& layout) {
  static_assert(format::kMaxSlots >= format::kMaxBindings);
  VkDescriptorSetLayoutBinding bindings[format::kMaxSlots] = {};
  for (uint32_t i = 0; i < count; ++i) {
    bindings[i] = {i,
                   i < types.size() ? static_cast<VkDescriptorType>(types[i])
                                    : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                   1, VK_SHADER_STAGE_COMPUTE_BIT};
  }
  const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             nullptr, 0, count, bindings};
  VkDescriptorSetLayout made = VK_NULL_HANDLE;
  HOTSORT_TRY(check(
      reporter, device.vkCreateDescriptorSetLayout(device.handle, &info, device.allocator(), &made),
      "vkCreateDescriptorSetLayout"));
  layout = made;
  return HOTSORT_SUCCESS;
}

void name_pipeline(const Device& device, VkPipeline pipeline, const char* kernel) {
  if (device.vkSetDebugUtilsObjectNameEXT == nullptr) return;
  Sentence name;
  name.add("HotSort %s", kernel);
  VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr,
                                     VK_OBJECT_TYPE_PIPELINE, std::bit_cast<uint64_t>(pipeline),
                                     name.text()};
  device.vkSetDebugUtilsObjectNameEXT(device.handle, &info);
}

// A plan that lacks an option gets its default, though its kernels may be those of one that has it.
struct Specialization {
  static constexpr auto kCount = static_cast<uint32_t>(format::Option::kEnd);

  Specialization(const format::Plan& plan, uint32_t flags) {
    const bool ties = plan.limit(Input::kNumpyOrder) > 0, records = plan.limit(Input::kRecords) > 0;
    set(format::Option::kNumpyOrder, ties && (flags & HOTSORT_SORTER_NUMPY_ORDER));
    set(format::Option::kRecords, records && (flags & HOTSORT_SORTER_RECORDS));
    set(format::Option::kValueFirst, records && (flags & HOTSORT_SORTER_VALUE_FIRST));
  }

  void set(format::Option option, bool on) {
    if (on) entries[info.mapEntryCount++] = {static_cast<uint32_t>(option), 0, sizeof truth};
  }

  const VkBool32 truth = VK_TRUE;
  VkSpecializationMapEntry entries[kCount] = {};
  VkSpecializationInfo info = {0, entries, sizeof truth, &truth};
};

struct PipelineBatch {
  const Device& device;
  const PipelineOptions& options;
  uint32_t count;
  const VkComputePipelineCreateInfo* infos;
  VkPipeline* pipelines;
  VkResult* results;  // Room for one each.

  VkResult create(uint32_t first, uint32_t number) const {
    return device.vkCreateComputePipelines(device.handle, options.cache, number, infos + first,
                                           device.allocator(), pipelines + first);
  }

  VkResult create() {
    // One call lets a driver use threads of its own, though few do.
    if (options.parallel_for == nullptr) return create(0, count);
    const auto task = [](void* work, uint32_t slot) {
      const auto& batch = *static_cast<const PipelineBatch*>(work);
      batch.results[slot] = batch.create(slot, 1);
    };
    // A task that the app leaves out must not pass for done.
    for (uint32_t slot = 0; slot < count; ++slot) results[slot] = VK_ERROR_INITIALIZATION_FAILED;
    options.parallel_for(options.user, count, task, this);
    for (uint32_t slot = 0; slot < count; ++slot) {
      if (results[slot] != VK_SUCCESS) return results[slot];
    }
    return VK_SUCCESS;
  }
};

}  // namespace

HotSortResult Program::create(const Reporter& reporter, const Device& device,
                              const format::Bundle& bundle, const format::Plan& plan,
                              const PipelineOptions& options) {
  const size_t slot_bytes = plan.kernel_count() * (sizeof(VkPipeline) + sizeof(PushLayout));
  HostBlock block(device.allocator());
  HOTSORT_TRY(
      block.allocate(reporter, slot_bytes + plan.words.bytes(), VK_SYSTEM_ALLOCATION_SCOPE_OBJECT));
  unsigned char* words = block.as<unsigned char>() + slot_bytes;
  std::memcpy(words, plan.words.data(), plan.words.bytes());
  plan_ = format::Plan(format::Words(words, plan.words.size()));
  memory_ = block.release();
  push_ = reinterpret_cast<PushLayout*>(pipelines() + plan.kernel_count());
  HOTSORT_TRY(create_layouts(reporter, device));
  return create_pipelines(reporter, device, bundle, options);
}

HotSortResult Program::create_layouts(const Reporter& reporter, const Device& device) {
  VkDescriptorSetLayout sets[2] = {};
  uint32_t set_count = 0;
  if (const auto count = static_cast<uint32_t>(plan_.bindings.size()); count > 0) {
    HOTSORT_TRY(create_set_layout(reporter, device, count, plan_.bindings, set_layout_));
    sets[set_count++] = set_layout_;
  }
  if (plan_.slot_count() > 0) {
    HOTSORT_TRY(create_set_layout(reporter, device, plan_.slot_count(), {}, slots_layout_));
    sets[set_count++] = slots_layout_;
  }
  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, format::kMaxPushWords * 4};
  const VkPipelineLayoutCreateInfo info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, set_count, sets, 1, &push};
  VkPipelineLayout made = VK_NULL_HANDLE;
  HOTSORT_TRY(check(reporter,
                    device.vkCreatePipelineLayout(device.handle, &info, device.allocator(), &made),
                    "vkCreatePipelineLayout"));
  layout_ = made;
  return HOTSORT_SUCCESS;
}

HotSortResult Program::create_pipelines(const Reporter& reporter, const Device& device,
                                        const format::Bundle& bundle,
                                        const PipelineOptions& options) {
  // The generator orders slots by first count, so those needed come first.
  uint32_t count = 0;
  while (count < plan_.kernel_count() && plan_.first_count(count) <= options.max_count) ++count;
  pipeline_count_ = count;
  if (count == 0) return HOTSORT_SUCCESS;

  HostBlock block(device.allocator());
  HOTSORT_TRY(block.allocate(reporter,
                             count * (sizeof(VkComputePipelineCreateInfo) + sizeof(VkResult)),
                             VK_SYSTEM_ALLOCATION_SCOPE_COMMAND));
  auto* infos = block.as<VkComputePipelineCreateInfo>();
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr,
      options.required_lanes};
  const Specialization constants(plan_, options.sorter_flags);
  HotSortResult result = HOTSORT_SUCCESS;
  for (uint32_t slot = 0; slot < count && result == HOTSORT_SUCCESS; ++slot) {
    VkPipelineShaderStageCreateInfo& stage = infos[slot].stage;
    infos[slot].sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO;
    infos[slot].layout = layout_;
    stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
    stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    stage.pName = "main";
    if (constants.info.mapEntryCount > 0) stage.pSpecializationInfo = &constants.info;
    if (options.required_lanes != 0) stage.pNext = &size;
    if (options.full_subgroups) {
      stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
    const format::Kernel kernel = bundle.kernel(plan_.kernel_id(slot));
    push_[slot].read_slots(kernel);
    result = create_module(reporter, device, kernel.spirv, stage.module, push_[slot].addresses);
  }
  if (result == HOTSORT_SUCCESS) {
    PipelineBatch batch{device, options,     count,
                        infos,  pipelines(), reinterpret_cast<VkResult*>(infos + count)};
    result = check(reporter, batch.create(), "vkCreateComputePipelines");
  }
  for (uint32_t slot = 0; slot < count; ++slot) {
    device.vkDestroyShaderModule(device.handle, infos[slot].stage.module, device.allocator());
    if (result == HOTSORT_SUCCESS)
      name_pipeline(device, pipeline(slot), bundle.kernel(plan_.kernel_id(slot)).name);
  }
  return result;
}

void Program::destroy(const Device& device) {
  if (memory_ == nullptr) return;
  for (uint32_t slot = 0; slot < plan_.kernel_count(); ++slot) {
    device.vkDestroyPipeline(device.handle, pipeline(slot), device.allocator());
  }
  device.vkDestroyPipelineLayout(device.handle, layout_, device.allocator());
  device.vkDestroyDescriptorSetLayout(device.handle, set_layout_, device.allocator());
  device.vkDestroyDescriptorSetLayout(device.handle, slots_layout_, device.allocator());
  HostBlock::free(device.allocator(), memory_);
  *this = {};
}

void Recorder::bind(VkDescriptorSet set) {
  device_.vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, program_.layout(), 0,
                                  1, &set, 0, nullptr);
}

void Recorder::barrier(format::Barrier barrier) {
  if (barrier == format::Barrier::kNone) return;
  VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                         VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  if (barrier == format::Barrier::kIndirect) {
    memory.dstAccessMask |= VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
    waiting |= VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
  }
  device_.vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, waiting, 0, 1,
                               &memory, 0, nullptr, 0, nullptr);
}

void Recorder::dispatch(const format::Dispatch& dispatch, const HotSortMemory& scratch,
                        const Kinds& kinds) {
  // Only now, since a call that fails must record nothing.
  if (!labelled_ && device_.vkCmdBeginDebugUtilsLabelEXT != nullptr) {
    Sentence name;
    name.add("HotSort %s", format::name_of(program_.plan().operation));
    const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, name.text()};
    device_.vkCmdBeginDebugUtilsLabelEXT(commands_, &label);
    labelled_ = true;
  }
  if (dispatch.by_app) {
    kinds.bind(kinds.user, commands_, dispatch.kernel_slot);
    bound_ = VK_NULL_HANDLE;
  } else if (VkPipeline pipeline = program_.pipeline(dispatch.kernel_slot); pipeline != bound_) {
    device_.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, bound_ = pipeline);
  }
  if (dispatch.push_words > 0) {
    device_.vkCmdPushConstants(commands_, program_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               dispatch.push_words * 4, dispatch.push);
  }
  if (dispatch.indirect) {
    device_.vkCmdDispatchIndirect(commands_, scratch.buffer, scratch.offset + dispatch.grid_offset);
  } else {
    device_.vkCmdDispatch(commands_, static_cast<uint32_t>(dispatch.grid[0]),
                          static_cast<uint32_t>(dispatch.grid[1]),
                          static_cast<uint32_t>(dispatch.grid[2]));
  }
}

void Recorder::finish() {
  if (labelled_) device_.vkCmdEndDebugUtilsLabelEXT(commands_);
  labelled_ = false;
}

Backend Recorder::backend() {
  return {
      this,
      [](void* self, const HotSortMemory& memory) -> uint64_t {
        if (memory.buffer == VK_NULL_HANDLE) return memory.offset;
        const Device& device = static_cast<Recorder*>(self)->device_;
        const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                             memory.buffer};
        return device.vkGetBufferDeviceAddress(device.handle, &info) + memory.offset;
      },
      [](void* self, format::Barrier barrier) { static_cast<Recorder*>(self)->barrier(barrier); },
      [](void* self, const format::Dispatch& dispatch, const Call& call, const Slots& slots) {
        auto& recorder = *static_cast<Recorder*>(self);
        if (call.set != VK_NULL_HANDLE) recorder.bind(call.set);
        recorder.sets_->bind(recorder.commands_, slots);
        recorder.dispatch(dispatch, call.scratch, call.kinds);
      }};
}

}  // namespace hotsort::runtime
