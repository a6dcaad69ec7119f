// The descriptor sets of one record call with bindings. Its steps are taken twice: first to count
// the sets, so that a call fails before it has recorded anything, and then to write and bind them.
#pragma once

#include "runtime/vulkan/program.h"

namespace hotsort::runtime {

class SlotSets {
 public:
  SlotSets(const Device& device, const Program& program) : device_(device), program_(program) {}

  // It takes steps, and records nothing.
  Backend counter();
  uint32_t count() const { return taken_; }

  // `sets` are as many as were counted.
  void use(const VkDescriptorSet* sets);
  void bind(VkCommandBuffer commands, const Slots& slots);

 private:
  // Whether the last set does not serve.
  bool take(const Slots& slots);

  const Device& device_;
  const Program& program_;
  const VkDescriptorSet* sets_ = nullptr;
  uint32_t taken_ = 0;
  Slots last_;
};

}  // namespace hotsort::runtime
