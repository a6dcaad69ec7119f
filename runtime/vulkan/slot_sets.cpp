#include "runtime/vulkan/slot_sets.h"

#include <bit>

namespace hotsort::runtime {

bool SlotSets::take(const Slots& slots) {
  if (slots.used == 0 || slots == last_) return false;
  last_ = slots;
  ++taken_;
  return true;
}

Backend SlotSets::counter() {
  return {this, nullptr, [](void*, format::Barrier) {},
          [](void* self, const format::Dispatch&, const Call&, const Slots& slots) {
            static_cast<SlotSets*>(self)->take(slots);
          }};
}

void SlotSets::use(const VkDescriptorSet* sets) {
  sets_ = sets;
  taken_ = 0;
  last_ = {};
}

void SlotSets::bind(VkCommandBuffer commands, const Slots& slots) {
  if (!take(slots)) return;
  const VkDescriptorSet* set = sets_ + taken_ - 1;
  VkDescriptorBufferInfo ranges[format::kMaxSlots];
  VkWriteDescriptorSet writes[format::kMaxSlots];
  uint32_t count = 0;
  for (uint32_t slot = 0; slot < program_.plan().slot_count(); ++slot) {
    const Binding& binding = slots.bindings[slot];
    if (binding.buffer == 0) continue;
    ranges[count] = {std::bit_cast<VkBuffer>(binding.buffer), binding.begin,
                     binding.end - binding.begin};
    writes[count] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, *set,          slot, 0, 1,
                     VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &ranges[count]};
    ++count;
  }
  device_.vkUpdateDescriptorSets(device_.handle, count, writes, 0, nullptr);
  device_.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program_.layout(),
                                  program_.set_layout() != VK_NULL_HANDLE ? 1 : 0, 1, set, 0,
                                  nullptr);
}

}  // namespace hotsort::runtime
