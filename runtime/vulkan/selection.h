// Picks a bundle's target for a device: by hard requirements, then by the closest match.
#pragma once

#include "runtime/vulkan/abilities.h"
#include "runtime/vulkan/key_types.h"

namespace hotsort::runtime {

// The API's bit for an operation. Every sorter has the self-test, which has none.
constexpr uint32_t operation_bit(format::Operation operation) {
  return 1U << static_cast<uint32_t>(operation) >> 1;
}

// Higher is closer: the device's own config, its vendor's, a generic one, the portable one, and
// last another vendor's.
uint32_t closeness(const format::Target& target, const Abilities& device);

struct Selection {
  HotSortTargetInfo info = {};  // With its defaults filled in.
  Reporter reporter;
  InstanceFunctions vulkan;
  Abilities abilities;
  const KeyType* key_type = nullptr;
  format::Bundle bundle;
  format::Target target;

  HotSortResult select(const HotSortTargetInfo* asked, const VkAllocationCallbacks* allocator);
  HotSortTarget describe() const;

  bool wants(format::Operation operation) const {
    return operation == format::Operation::kSelfTest ||
           (info.operations & operation_bit(operation));
  }

 private:
  HotSortResult read_info(const HotSortTargetInfo* asked);
  bool serves(const format::Target& candidate) const;
  bool find_best(bool portable, format::Target& best, Sentence& refusals) const;
  HotSortResult report_absent() const;
};

}  // namespace hotsort::runtime
