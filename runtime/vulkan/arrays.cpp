#include "runtime/vulkan/arrays.h"

#include <bit>
#include <span>

namespace hotsort::runtime {
namespace {

constexpr HotSortResult kInvalid = HOTSORT_ERROR_INVALID_ARGUMENT;

std::span<const Array> arrays_of(const Call& call) { return {call.arrays, call.array_count}; }

bool collide(const Array& array, uint64_t begin, uint64_t end, Use use) {
  return (array.use == Use::kWritten || use == Use::kWritten) && array.address < end &&
         begin < array.address + array.bytes;
}

bool collide(const Array& a, const Array& b) {
  return collide(a, b.address, b.address + b.bytes, b.use);
}

HotSortResult check_memory(const Reporter& reporter, const Array& array) {
  const HotSortMemory& memory = array.memory;
  if (memory.buffer == VK_NULL_HANDLE && memory.offset == 0) {
    return reporter.fail(kInvalid, "%s is missing; it needs %llu bytes.", array.name,
                         Long(array.bytes));
  }
  if (memory.bytes == VK_WHOLE_SIZE) {
    return reporter.fail(kInvalid, "%s must state its bytes, not VK_WHOLE_SIZE.", array.name);
  }
  if (memory.bytes < array.bytes) {
    return reporter.fail(kInvalid, "%s is too short: it has %llu bytes, and needs %llu.",
                         array.name, Long(memory.bytes), Long(array.bytes));
  }
  if (array.address % array.alignment != 0) {
    return reporter.fail(kInvalid, "%s is at address 0x%llX, which is not aligned to %u bytes.",
                         array.name, Long(array.address), array.alignment);
  }
  return HOTSORT_SUCCESS;
}

}  // namespace

HotSortResult check_array_sizes(const Reporter& reporter, const Call& call) {
  for (const Array& array : arrays_of(call)) {
    if (array.bytes <= UINT32_MAX) continue;
    return reporter.fail(kInvalid, "%s would have %llu bytes, but an array must be under 4 GiB.",
                         array.name, Long(array.bytes));
  }
  return HOTSORT_SUCCESS;
}

uint64_t address_of(const Device& device, const HotSortMemory& memory) {
  if (memory.buffer == VK_NULL_HANDLE) return memory.offset;
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                       memory.buffer};
  return device.vkGetBufferDeviceAddress(device.handle, &info) + memory.offset;
}

void find_addresses(const Device& device, Call& call) {
  for (Array& array : std::span(call.arrays, call.array_count)) {
    call.inputs[array.input] = array.address = address_of(device, array.memory);
  }
}

HotSortResult resolve_arrays(const Reporter& reporter, const Device& device, Call& call) {
  find_addresses(device, call);
  for (const Array& array : arrays_of(call)) {
    HOTSORT_TRY(check_memory(reporter, array));
    for (const Array* earlier = call.arrays; earlier != &array; ++earlier) {
      const bool partners = array.in_place_of == earlier->input;
      if (!collide(array, *earlier) || (partners && array.address == earlier->address)) continue;
      return reporter.fail(kInvalid, "%s overlaps %s%s.", array.name, earlier->name,
                           partners ? ", but in place they must begin at the same address" : "");
    }
  }
  return HOTSORT_SUCCESS;
}

void give_stand_ins(const Call& call, uint32_t push_addresses, format::Dispatch& dispatch) {
  for (uint32_t rest = push_addresses; rest != 0; rest &= rest - 1) {
    uint32_t* words = dispatch.push + std::countr_zero(rest);
    const uint64_t address = words[0] | uint64_t{words[1]} << 32;
    const Array* largest = nullptr;
    bool inside = false;
    for (const Array& array : arrays_of(call)) {
      inside |= address - array.address < array.bytes;
      if (largest == nullptr || array.bytes > largest->bytes) largest = &array;
    }
    if (inside || largest == nullptr) continue;
    // Aligned for any element. It stays in the 8-byte word in which the array begins.
    words[0] = static_cast<uint32_t>(largest->address) & ~7U;
    words[1] = static_cast<uint32_t>(largest->address >> 32);
  }
}

Collision find_collision(const Call& first, const Call& second) {
  for (const Array& a : arrays_of(first)) {
    for (const Array& b : arrays_of(second)) {
      if (collide(a, b)) return {&a, &b};
    }
  }
  return {};
}

bool Footprint::may_collide(const Call& call) const {
  for (const Array& array : arrays_of(call)) {
    for (const Span& span : spans_) {
      if (collide(array, span.begin, span.end, span.use)) return true;
    }
  }
  return false;
}

void Footprint::add(const Call& call) {
  for (const Array& array : arrays_of(call)) {
    Span& span = spans_[static_cast<uint32_t>(array.input)];
    if (span.end == 0 || array.address < span.begin) span.begin = array.address;
    if (array.address + array.bytes > span.end) span.end = array.address + array.bytes;
    if (array.use == Use::kWritten) span.use = Use::kWritten;
  }
}

}  // namespace hotsort::runtime
