// One plan, made ready on a device: a copy of its words, and its kernels' pipelines.
#pragma once

#include "runtime/core/call.h"
#include "runtime/vulkan/functions.h"

namespace hotsort::runtime {

struct PipelineOptions {
  VkPipelineCache cache = VK_NULL_HANDLE;
  uint32_t max_count = UINT32_MAX;  // Kernels that first run above it get no pipeline.
  bool full_subgroups = false;
  uint32_t required_lanes = 0;  // 0 leaves the size to the driver.
  HotSortParallelFor parallel_for = nullptr;
  void* user = nullptr;
  uint32_t sorter_flags = 0;
};

// Plain data, so that a sorter can be one allocation. Whoever calls create() calls destroy(), even
// after a failure.
class Program {
 public:
  HotSortResult create(const Reporter& reporter, const Device& device, const format::Bundle& bundle,
                       const format::Plan& plan, const PipelineOptions& options);
  void destroy(const Device& device);

  const format::Plan& plan() const { return plan_; }
  VkDescriptorSetLayout set_layout() const {
    return set_layout_;
  }  // Of the set that the app fills.
  VkDescriptorSetLayout slots_layout() const { return slots_layout_; }  // Null with addresses.
  VkPipelineLayout layout() const { return layout_; }
  VkPipeline pipeline(uint32_t kernel_slot) const { return pipelines()[kernel_slot]; }
  ReadyPlan ready() const { return {plan_, pipeline_count_, push_}; }

 private:
  HotSortResult create_layouts(const Reporter& reporter, const Device& device);
  HotSortResult create_pipelines(const Reporter& reporter, const Device& device,
                                 const format::Bundle& bundle, const PipelineOptions& options);
  VkPipeline* pipelines() const { return static_cast<VkPipeline*>(memory_); }

  void* memory_ = nullptr;  // The pipelines, then their push layouts, then the plan's words.
  PushLayout* push_ = nullptr;
  uint32_t pipeline_count_ = 0;
  format::Plan plan_;
  VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
  VkDescriptorSetLayout slots_layout_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
};

class SlotSets;

// Records a program's dispatches and barriers into one command buffer.
class Recorder {
 public:
  Recorder(const Device& device, const Program& program, VkCommandBuffer commands,
           SlotSets* sets = nullptr)
      : device_(device), program_(program), commands_(commands), sets_(sets) {}

  void bind(VkDescriptorSet set);
  void barrier(format::Barrier barrier);
  // An indirect dispatch finds its grid in `scratch`.
  void dispatch(const format::Dispatch& dispatch, const HotSortMemory& scratch, const Kinds& kinds);
  // The same, as runtime/core calls for it.
  Backend backend();
  // Ends the debug label, if a dispatch began one.
  void finish();

 private:
  const Device& device_;
  const Program& program_;
  VkCommandBuffer commands_;
  SlotSets* sets_;
  VkPipeline bound_ = VK_NULL_HANDLE;
  bool labelled_ = false;
};

}  // namespace hotsort::runtime
