// Rewrites `slots[slot].at[index]` as a switch among variables.
#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "gen/compile/slot_groups.h"

namespace hotsort::gen {
namespace {

class Brancher {
 public:
  Brancher(const Module& module, const SlotMasks& masks, uint32_t set)
      : module_(module), masks_(masks), set_(set), next_id_(module.id_bound()) {}

  Spirv run() {
    const std::vector<Instruction>& all = module_.instructions();
    const auto function = std::ranges::find(all, spv::OpFunction, &Instruction::opcode);
    for (auto at = function; at != all.end();) {
      const auto end = std::ranges::find(at + 1, all.end(), spv::OpLabel, &Instruction::opcode);
      rewrite_block({at, end});
      at = end;
    }
    for (Instruction& phi : code_) {
      if (phi.opcode != spv::OpPhi) continue;
      for (size_t i = 1; i < phi.operands.size(); i += 2) {
        if (last_labels_.contains(phi.operands[i])) phi.operands[i] = last_labels_[phi.operands[i]];
      }
    }

    // Words, pairs and quads share a binding, and a sort in place binds one array twice.
    for (const auto& [slot, variable] : variables_) {
      if (variables_.size() > 1)
        decorations_.push_back({spv::OpDecorate, 0, 0, {variable, spv::DecorationAliased}});
    }

    std::vector<Instruction> result;
    for (auto at = all.begin(); at != function; ++at) {
      if (at->opcode == spv::OpDecorate)
        std::ranges::move(std::exchange(decorations_, {}), std::back_inserter(result));
      const bool describes = at->opcode == spv::OpDecorate || at->opcode == spv::OpName;
      const uint32_t subject = describes ? at->operands[0] : at->id;
      const bool is_gone =
          masks_.of_access.contains(subject) ||
          (subject != 0 && module_.storage_class(subject) == spv::StorageClassStorageBuffer);
      if (!is_gone) result.push_back(*at);
    }
    std::ranges::move(declarations_, std::back_inserter(result));
    std::ranges::move(code_, std::back_inserter(result));
    return module_.assemble(result, next_id_);
  }

 private:
  void rewrite_block(std::span<const Instruction> block) {
    const uint32_t label = block.front().id;
    const bool splits = std::ranges::any_of(block, [&](const Instruction& instruction) {
      return std::popcount(slots_reached(instruction, masks_)) > 1;
    });
    // A loop's header must end in its merge instruction, so the rest goes to a block after it.
    const auto loop =
        splits ? std::ranges::find(block, spv::OpLoopMerge, &Instruction::opcode) : block.end();
    bool header_is_open = loop != block.end();
    InstructionGroup in_order;
    for (const Instruction& instruction : block) in_order.push_back(&instruction);
    for (const InstructionGroup& group : group_by_slot(module_, masks_, in_order)) {
      const Instruction& instruction = *group.front();
      const uint32_t mask = slots_reached(instruction, masks_);
      if (header_is_open && std::popcount(mask) > 1) {
        const uint32_t body = next_id_++;
        code_.push_back(*loop);
        if (loop->operands[1] == label) code_.back().operands[1] = body;
        code_.push_back({spv::OpBranch, 0, 0, {body}});
        code_.push_back({spv::OpLabel, 0, body});
        header_is_open = false;
      }
      if (std::popcount(mask) > 1) {
        last_labels_[label] = add_switch(group, mask);
      } else if (mask != 0) {
        add_access(instruction, std::countr_zero(mask), instruction.id);
      } else if (!masks_.of_access.contains(instruction.id) &&
                 !(splits && instruction.opcode == spv::OpLoopMerge)) {
        code_.push_back(instruction);
      }
    }
  }

  // Returns the label after it.
  uint32_t add_switch(const InstructionGroup& accesses, uint32_t mask) {
    const uint32_t merge = next_id_++;
    code_.push_back({spv::OpSelectionMerge, 0, 0, {merge, spv::SelectionControlMaskNone}});
    const size_t branch = code_.size();
    code_.push_back({spv::OpSwitch, 0, 0, {module_[accesses.front()->operands[0]].operands[1]}});
    std::vector<Instruction> phis;
    for (const Instruction* access : accesses) {
      if (access->id != 0) phis.push_back({spv::OpPhi, access->type, access->id});
    }
    for (uint32_t rest = mask; rest != 0; rest &= rest - 1) {
      const uint32_t slot = std::countr_zero(rest), label = next_id_++;
      if (rest != mask) code_[branch].operands.push_back(slot);  // The first is the default.
      code_[branch].operands.push_back(label);
      code_.push_back({spv::OpLabel, 0, label});
      for (size_t i = 0; i < accesses.size(); ++i) {
        const uint32_t result = phis.empty() ? 0 : next_id_++;
        add_access(*accesses[i], slot, result);
        if (result != 0) phis[i].operands.insert(phis[i].operands.end(), {result, label});
      }
      code_.push_back({spv::OpBranch, 0, 0, {merge}});
    }
    code_.push_back({spv::OpLabel, 0, merge});
    code_.insert(code_.end(), phis.begin(), phis.end());
    return merge;
  }

  void add_access(Instruction access, uint32_t slot, uint32_t result) {
    Instruction chain = module_[access.operands[0]];
    chain.operands[1] = variable_for(chain.operands[0], slot);
    chain.operands.erase(chain.operands.begin());
    access.operands[0] = chain.id = next_id_++;
    access.id = result;
    code_.insert(code_.end(), {chain, access});
  }

  uint32_t variable_for(uint32_t array, uint32_t slot) {
    const auto [found, fresh] = variables_.try_emplace({array, slot}, next_id_);
    if (!fresh) return found->second;
    const uint32_t variable = next_id_++, pointer = next_id_++;
    const uint32_t block = module_[module_[module_[array].type].operands[1]].operands[0];
    declarations_.push_back(
        {spv::OpTypePointer, 0, pointer, {spv::StorageClassStorageBuffer, block}});
    declarations_.push_back({spv::OpVariable, pointer, variable, {spv::StorageClassStorageBuffer}});
    decorations_.push_back({spv::OpDecorate, 0, 0, {variable, spv::DecorationDescriptorSet, set_}});
    decorations_.push_back({spv::OpDecorate, 0, 0, {variable, spv::DecorationBinding, slot}});
    return variable;
  }

  const Module& module_;
  const SlotMasks& masks_;
  const uint32_t set_;
  uint32_t next_id_;
  std::vector<Instruction> decorations_, declarations_, code_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> variables_;
  std::map<uint32_t, uint32_t> last_labels_;  // Of the blocks that were split.
};

}  // namespace

Spirv branch_on_slots(const Module& module, const SlotMasks& masks, uint32_t set) {
  return Brancher(module, masks, set).run();
}

}  // namespace hotsort::gen
