#include "gen/compile/slot_groups.h"

#include <algorithm>
#include <bit>
#include <set>

namespace hotsort::gen {
namespace {

bool is_atomic_access(spv::Op opcode) {
  return opcode >= spv::OpAtomicLoad && opcode <= spv::OpAtomicXor;
}

class Grouper {
 public:
  Grouper(const Module& module, const SlotMasks& masks) : module_(module), masks_(masks) {}

  std::vector<InstructionGroup> run(InstructionGroup block) {
    for (auto next = block.begin(); next != block.end();) {
      const spv::Op opcode = (*next)->opcode;
      if (branches(**next) && (opcode == spv::OpLoad || opcode == spv::OpStore)) {
        next = add_group(next, block.end());
      } else {
        groups_.push_back({*next++});
      }
    }
    return std::move(groups_);
  }

 private:
  using Place = InstructionGroup::iterator;

  bool branches(const Instruction& instruction) const {
    return std::popcount(slots_reached(instruction, masks_)) > 1;
  }

  bool are_alike(const Instruction& access, const Instruction& other) const {
    const auto slot = [&](const Instruction& each) {
      return module_[each.operands[0]].operands[1];
    };
    return other.opcode == access.opcode &&
           slots_reached(other, masks_) == slots_reached(access, masks_) &&
           slot(other) == slot(access);
  }

  // Whatever has no result, such as a store or a barrier, keeps its place.
  bool can_pass(const Instruction& access, const Instruction& other) const {
    return other.id != 0 && !is_atomic_access(other.opcode) &&
           (access.opcode == spv::OpLoad || slots_reached(other, masks_) == 0);
  }

  // Adds the group of the access at `first`, after what lies among its members and needs none of
  // them. The others that lie there are left to come next, from the place that it returns.
  Place add_group(Place first, Place end) {
    const Instruction& access = **first;
    InstructionGroup members;
    std::set<uint32_t> late;  // A literal may pass for one of these ids, which does no harm.
    Place past_members = first;
    for (auto at = first; at != end; ++at) {
      const Instruction& other = **at;
      const bool waits =
          std::ranges::any_of(other.operands, [&](uint32_t id) { return late.contains(id); });
      if (!waits && are_alike(access, other)) {
        members.push_back(&other);
        past_members = at + 1;
      } else if (!can_pass(access, other)) {
        break;
      }
      if (other.id != 0 && (waits || branches(other))) late.insert(other.id);
    }
    InstructionGroup later;
    for (const Instruction* each : std::span(first, past_members)) {
      if (std::ranges::count(members, each) > 0) continue;
      if (late.contains(each->id)) {
        later.push_back(each);
      } else {
        groups_.push_back({each});
      }
    }
    groups_.push_back(std::move(members));
    return std::ranges::copy_backward(later, past_members).out;
  }

  const Module& module_;
  const SlotMasks& masks_;
  std::vector<InstructionGroup> groups_;
};

}  // namespace

uint32_t slots_reached(const Instruction& instruction, const SlotMasks& masks) {
  const spv::Op opcode = instruction.opcode;
  if (opcode != spv::OpLoad && opcode != spv::OpStore && !is_atomic_access(opcode)) return 0;
  const auto found = masks.of_access.find(instruction.operands[0]);
  return found == masks.of_access.end() ? 0 : found->second;
}

std::vector<InstructionGroup> group_by_slot(const Module& module, const SlotMasks& masks,
                                            std::span<const Instruction* const> block) {
  return Grouper(module, masks).run({block.begin(), block.end()});
}

}  // namespace hotsort::gen
