#include "runtime/core/slots.h"

#include <bit>

namespace hotsort::runtime {
namespace {

// No device asks for more of a binding's offset.
constexpr uint64_t kBindingAlignment = 256;

Binding binding_for(const Array& array) {
  return {array.buffer, array.address & ~(kBindingAlignment - 1), (array.end() + 3) & ~uint64_t{3}};
}

// Where slots must not overlap, one takes in each array that it touches.
Binding with_neighbours(const Call& call, Binding binding) {
  for (Binding before; before != binding;) {
    before = binding;
    for (const Array& array : call.arrays()) {
      const Binding other = binding_for(array);
      if (other.buffer != binding.buffer || other.begin >= binding.end ||
          binding.begin >= other.end)
        continue;
      if (other.begin < binding.begin) binding.begin = other.begin;
      if (other.end > binding.end) binding.end = other.end;
    }
  }
  return binding;
}

// Null for an array that is left out. In place it is the longer of the two.
const Array* array_at(const Call& call, uint64_t address) {
  const Array* found = nullptr;
  for (const Array& array : call.arrays()) {
    const bool inside = address - call.in_plan(array) < array.bytes;
    if (inside && (found == nullptr || array.bytes > found->bytes)) found = &array;
  }
  return found;
}

// One of `mask` that has the binding already, or else its first free one; or kMaxSlots.
uint32_t slot_for(const Slots& slots, uint32_t mask, const Binding& binding) {
  uint32_t free = format::kMaxSlots;
  for (; mask != 0; mask &= mask - 1) {
    const auto slot = static_cast<uint32_t>(std::countr_zero(mask));
    if (slots.bindings[slot] == binding) return slot;
    if (slots.bindings[slot].buffer == 0 && slot < free) free = slot;
  }
  return free;
}

HotSortResult place_address(const Reporter& reporter, const Abilities& device, const Call& call,
                            uint32_t mask, uint32_t* words, Slots& slots) {
  const uint64_t address = words[0] | uint64_t{words[1]} << 32;
  const Array* array = array_at(call, address);
  words[0] = 0;
  words[1] = static_cast<uint32_t>(std::countr_zero(mask));
  if (array == nullptr) return HOTSORT_SUCCESS;

  const Binding binding =
      device.takes_wgsl ? with_neighbours(call, binding_for(*array)) : binding_for(*array);
  if (binding.end - binding.begin > device.binding_bytes) {
    return reporter.fail(
        HOTSORT_ERROR_DEVICE_UNFIT, "%s needs a binding of %llu bytes, but %s is %u.", array->name,
        Long(binding.end - binding.begin),
        device.takes_wgsl ? "maxStorageBufferBindingSize" : "maxStorageBufferRange",
        device.binding_bytes);
  }
  words[1] = slot_for(slots, mask, binding);
  if (words[1] == format::kMaxSlots) {
    return reporter.fail(HOTSORT_ERROR_DEVICE_UNFIT,
                         "A step has only %d bindings, and none is left for %s; put small arrays "
                         "side by side in one buffer.",
                         std::countr_one(mask), array->name);
  }
  slots.bindings[words[1]] = binding;
  words[0] = static_cast<uint32_t>(address - call.in_plan(*array) + array->address - binding.begin);
  return HOTSORT_SUCCESS;
}

}  // namespace

HotSortResult fill_slots(const Reporter& reporter, const Abilities& device, const Call& call,
                         const uint16_t* masks, format::Dispatch& dispatch, Slots& slots) {
  slots = {};
  for (uint32_t word = 0; word + 1 < dispatch.push_words; ++word) slots.used |= masks[word];
  // By their highest slots, so that none takes a slot from one that has fewer to choose from.
  for (uint32_t highest = 0; slots.used >> highest != 0; ++highest) {
    for (uint32_t word = 0; word + 1 < dispatch.push_words; ++word) {
      if (masks[word] >> highest != 1) continue;
      HOTSORT_TRY(place_address(reporter, device, call, masks[word], dispatch.push + word, slots));
    }
  }
  if (device.takes_wgsl || slots.used == 0) return HOTSORT_SUCCESS;

  // Vulkan wants a buffer for each slot that a kernel names, though nothing there is used.
  if (call.array_count == 0)
    return reporter.fail(kInvalid, "With bindings, this request needs its scratch.");
  Binding stand_in = binding_for(call.list[0]);
  if (stand_in.end > stand_in.begin + kBindingAlignment)
    stand_in.end = stand_in.begin + kBindingAlignment;
  for (uint32_t slot = 0; slot < format::kMaxSlots; ++slot) {
    if ((slots.used >> slot & 1) && slots.bindings[slot].buffer == 0)
      slots.bindings[slot] = stand_in;
  }
  return HOTSORT_SUCCESS;
}

}  // namespace hotsort::runtime
