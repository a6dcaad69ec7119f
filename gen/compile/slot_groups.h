// A kernel loads or stores a tile as a row of accesses through one address. With a branch among
// slots around each, a GPU waits for one load before it starts the next. So they share one branch.
#pragma once

#include <span>

#include "gen/compile/slots.h"

namespace hotsort::gen {

using InstructionGroup = std::vector<const Instruction*>;

// The slots that a load, a store or an atomic may reach; 0 for any other instruction.
uint32_t slots_reached(const Instruction& instruction, const SlotMasks& masks);

// The instructions of one block, in an order that means the same. A group of several is all loads
// or all stores, which choose among the same slots by the same value. Nothing else is in a group.
std::vector<InstructionGroup> group_by_slot(const Module& module, const SlotMasks& masks,
                                            std::span<const Instruction* const> block);

}  // namespace hotsort::gen
