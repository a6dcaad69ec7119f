#include "runtime/core/arrays.h"

#include <bit>

namespace hotsort::runtime {
namespace {

HotSortResult check_memory(const Reporter& reporter, const Array& array, bool binds) {
  const HotSortMemory& memory = array.memory;
  if (memory.buffer == VK_NULL_HANDLE && memory.offset == 0) {
    return reporter.fail(kInvalid, "%s is missing; it needs %llu bytes.", array.name,
                         Long(array.bytes));
  }
  if (binds && memory.buffer == VK_NULL_HANDLE) {
    return reporter.fail(kInvalid, "With bindings, %s must name its buffer.", array.name);
  }
  if (memory.bytes == VK_WHOLE_SIZE) {
    return reporter.fail(kInvalid, "%s must state its bytes, not VK_WHOLE_SIZE.", array.name);
  }
  if (memory.bytes < array.bytes) {
    return reporter.fail(kInvalid, "%s is too short: it has %llu bytes, and needs %llu.",
                         array.name, Long(memory.bytes), Long(array.bytes));
  }
  if (array.address % array.alignment != 0) {
    return reporter.fail(kInvalid, "%s is at %s 0x%llX, which is not aligned to %u bytes.",
                         array.name, binds ? "offset" : "address", Long(array.address),
                         array.alignment);
  }
  return HOTSORT_SUCCESS;
}

}  // namespace

HotSortResult check_array_sizes(const Reporter& reporter, const Call& call) {
  for (const Array& array : call.arrays()) {
    if (array.bytes <= UINT32_MAX) continue;
    return reporter.fail(kInvalid, "%s would have %llu bytes, but an array must be under 4 GiB.",
                         array.name, Long(array.bytes));
  }
  return HOTSORT_SUCCESS;
}

bool collide(const Array& a, const Array& b) {
  return (a.use == Use::kWritten || b.use == Use::kWritten) && a.buffer == b.buffer &&
         a.address < b.end() && b.address < a.end();
}

HotSortResult check_arrays(const Reporter& reporter, const Call& call, bool binds) {
  for (const Array& array : call.arrays()) {
    HOTSORT_TRY(check_memory(reporter, array, binds));
    for (const Array* earlier = call.list; earlier != &array; ++earlier) {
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
    for (const Array& array : call.arrays()) {
      inside |= address - array.address < array.bytes;
      if (largest == nullptr || array.bytes > largest->bytes) largest = &array;
    }
    if (inside || largest == nullptr) continue;
    // Aligned for any element. It stays in the 8-byte word in which the array begins.
    words[0] = static_cast<uint32_t>(largest->address) & ~7U;
    words[1] = static_cast<uint32_t>(largest->address >> 32);
  }
}

}  // namespace hotsort::runtime
