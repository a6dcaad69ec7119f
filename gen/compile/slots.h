// With bindings, an Address is an offset and a slot, and lib/memory.glsl indexes an array of
// buffers by the slot. Neither a device with no features nor WebGPU can do that. So the generator
// follows each access back to the pushed addresses that it may come from, and branches among their
// slots alone. Most accesses have one, and need no branch.
#pragma once

#include "gen/compile/module.h"
#include "gen/compile/reflect.h"

namespace hotsort::gen {

struct SlotRules {
  std::map<std::string, uint32_t> pinned;  // Members that share a slot, such as all of scratch.
  uint32_t most = 0;                       // Slots in all.
  uint32_t set = 0;
  // Whether two slots must not overlap, as in WebGPU. A member may then be in any slot up to its
  // own.
  bool exclusive = false;

  bool operator==(const SlotRules&) const = default;
};

// A mask has a bit for each slot.
struct SlotMasks {
  std::vector<uint32_t> of_push_word;  // 0 unless an address that is used begins there.
  // By id. The operands of such an OpAccessChain are the array, the slot, 0, and an index.
  std::map<uint32_t, uint32_t> of_access;
};

SlotMasks assign_slots(const Module& module, const std::vector<PushMember>& push,
                       const SlotRules& rules);

// Gives each slot a variable and a binding of its own.
Spirv branch_on_slots(const Module& module, const SlotMasks& masks, uint32_t set);

}  // namespace hotsort::gen
