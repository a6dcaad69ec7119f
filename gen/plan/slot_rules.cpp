#include "gen/plan/slot_rules.h"

#include <algorithm>

namespace hotsort::gen {
namespace {

constexpr uint32_t kWebGpuSlots = 8;  // Its default limit on storage buffers.

// Adds the inputs of the arrays that an address may lie in.
void find_arrays(const PlanBuilder& plan, uint32_t index, std::set<uint32_t>& seen,
                 std::set<format::Input>& arrays) {
  if (!seen.insert(index).second) return;
  const Graph::Node& node = plan.graph().nodes()[index];
  const auto follow = [&](size_t operand) {
    find_arrays(plan, static_cast<uint32_t>(node.operands[operand]), seen, arrays);
  };
  if (node.opcode == format::Opcode::kInput) {
    if (plan.input_limits()[node.operands[0]] == UINT64_MAX)
      arrays.insert(static_cast<format::Input>(node.operands[0]));
  } else if (node.opcode == format::Opcode::kSelect) {
    follow(1), follow(2);
  } else if (!node.is_leaf() && node.opcode != format::Opcode::kLess &&
             node.opcode != format::Opcode::kEqual) {
    follow(0), follow(1);
  }
}

}  // namespace

SlotRules slot_rules(const Target& target, const PlanBuilder& plan, uint32_t kernel) {
  std::map<std::string, std::set<format::Input>> arrays;
  for (const PlanBuilder::Step& step : plan.steps()) {
    if (step.kernel != kernel) continue;
    for (const PlanBuilder::Word& word : step.push) {
      std::set<uint32_t> seen;
      if (word.high != PlanBuilder::kNone) find_arrays(plan, word.low, seen, arrays[word.name]);
    }
  }
  SlotRules rules{.most = format::kMaxSlots, .set = plan.bindings().empty() ? 0U : 1U};
  if (target.device().webgpu) rules = {.most = kWebGpuSlots, .exclusive = true};
  std::vector<format::Input> pinned = {format::Input::kScratch};
  if (!target.own_slots.empty()) {
    pinned = target.own_slots;
    rules = {.most = static_cast<uint32_t>(pinned.size())};
  }
  for (const auto& [member, inputs] : arrays) {
    const auto slot = inputs.empty() ? pinned.begin() : std::ranges::find(pinned, *inputs.begin());
    if (inputs.size() <= 1 && slot != pinned.end())
      rules.pinned[member] = static_cast<uint32_t>(slot - pinned.begin());
  }
  return rules;
}

}  // namespace hotsort::gen
