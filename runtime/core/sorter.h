// What a sorter knows, apart from its device's objects.
#pragma once

#include "runtime/core/abilities.h"
#include "runtime/core/key_types.h"

namespace hotsort::runtime {

constexpr auto kOperationCount = static_cast<uint32_t>(format::Operation::kEnd);

// What a kernel's push words are.
struct PushLayout {
  uint32_t addresses = 0;                           // See format::find_push_addresses.
  uint16_t slot_masks[format::kMaxPushWords] = {};  // See format::Kernel.

  void read_slots(const format::Kernel& kernel) {
    for (uint32_t word = 0; word < format::kMaxPushWords; ++word) {
      slot_masks[word] = static_cast<uint16_t>(kernel.slot_masks[word]);
    }
  }
};

// A plan whose kernels are ready to run, as far as the sorter's `max_count` calls for them.
struct ReadyPlan {
  format::Plan plan = format::Plan();  // Has no words if the sorter lacks the operation.
  uint32_t ready_kernels = 0;          // Those of the first slots.
  const PushLayout* push = nullptr;    // For each of them.
};

struct Sorter {
  Reporter reporter;
  Abilities abilities;
  const KeyType* key_type = nullptr;
  uint32_t value_bytes = 0;
  uint32_t max_count = 0;
  bool binds = false;  // Its target has bindings, not addresses.
  uint32_t flags = 0;  // HOTSORT_SORTER_*
  ReadyPlan plans[kOperationCount];

  const ReadyPlan& ready(format::Operation operation) const {
    return plans[static_cast<uint32_t>(operation)];
  }
};

}  // namespace hotsort::runtime
