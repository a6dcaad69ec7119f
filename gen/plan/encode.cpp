#include "gen/plan/encode.h"

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

using format::StepKind;

// Writes the instructions for the nodes that are asked for, and for no others.
class InstructionWriter {
 public:
  explicit InstructionWriter(const Graph& graph) : graph_(graph) {}

  uint32_t value_of(uint32_t node_index) {
    if (const auto found = values_.find(node_index); found != values_.end()) return found->second;
    const Graph::Node& node = graph_.nodes()[node_index];
    uint64_t operands = node.operands[0];
    if (!node.is_leaf()) {
      operands = 0;
      for (size_t i = 0; i < 3; ++i) {
        operands |= uint64_t{value_of(static_cast<uint32_t>(node.operands[i]))} << 16 * i;
      }
    } else if (static_cast<int64_t>(operands << 16) >> 16 != static_cast<int64_t>(operands)) {
      throw Error("the constant ", operands, " does not fit 48 bits");
    }
    const auto value = static_cast<uint32_t>(values_.size());
    if (value == format::kMaxValues) throw Error("it needs more than ", value, " values");
    words_.wide(operands << 16 | static_cast<uint64_t>(node.opcode));
    return values_[node_index] = value;
  }

  const std::vector<uint32_t>& words() const { return words_.words(); }

 private:
  const Graph& graph_;
  std::map<uint32_t, uint32_t> values_;
  WordWriter words_;
};

std::vector<uint32_t> push_nodes(const PlanBuilder::Step& step, const std::string& kernel,
                                 const std::vector<PushMember>& members) {
  std::vector<uint32_t> nodes;
  for (const PushMember& member : members) {
    const auto given = std::find_if(step.push.begin(), step.push.end(),
                                    [&](const auto& word) { return word.name == member.name; });
    if (given == step.push.end()) throw Error(kernel, " is not given `", member.name, "`");
    const bool is_address = given->high != PlanBuilder::kNone;
    if (member.bytes != (is_address ? 8 : 4)) {
      throw Error(kernel, " takes ", member.bytes, " bytes for `", member.name, "`");
    }
    nodes.resize(member.offset / 4, step.guard);  // Padding may hold anything.
    nodes.push_back(given->low);
    if (is_address) nodes.push_back(given->high);
  }
  if (step.push.size() != members.size()) {
    throw Error(kernel, " takes ", members.size(), " arguments, but is given ", step.push.size());
  }
  return nodes;
}

}  // namespace

WordWriter encode_plan(const PlanBuilder& plan, const std::vector<KernelSlot>& slots,
                       uint32_t buffer_slots) try {
  InstructionWriter instructions(plan.graph());
  const uint32_t scratch_value = instructions.value_of(plan.scratch_bytes());
  WordWriter steps;
  for (const PlanBuilder::Step& step : plan.steps()) {
    steps.word(static_cast<uint32_t>(step.kind)).word(instructions.value_of(step.guard));
    if (step.kind == StepKind::kRefuse) {
      steps.text(step.refusal);
      continue;
    }
    WordWriter operands;
    if (!step.grid.empty()) {
      operands.word(step.kind == StepKind::kDispatchKind ? step.app_kind : step.kernel);
      for (const uint32_t node : step.grid) operands.word(instructions.value_of(node));
    }
    if (step.kernel != PlanBuilder::kNone) {
      for (const uint32_t node :
           push_nodes(step, plan.kernels()[step.kernel].name, slots[step.kernel].push)) {
        operands.word(instructions.value_of(node));
      }
    }
    steps.list(operands.words());
  }

  std::vector<uint32_t> properties = plan.properties();
  if (buffer_slots > 0) {
    properties.resize(static_cast<size_t>(format::Property::kSlots));
    properties.push_back(buffer_slots);
  }
  if (plan.repeats() != PlanBuilder::kNone) {
    properties.resize(static_cast<size_t>(format::Property::kRepeats));
    properties.push_back(instructions.value_of(plan.repeats()));
  }
  WordWriter limits;
  for (const uint64_t limit : plan.input_limits()) limits.wide(limit);
  WordWriter kernels;
  for (size_t slot = 0; slot < slots.size(); ++slot) {
    kernels.word(slots[slot].id).word(plan.first_counts()[slot]);
  }
  return WordWriter()
      .word(static_cast<uint32_t>(plan.operation()))
      .text(plan.name())
      .word(scratch_value)
      .list(plan.bindings())
      .list(properties)
      .list(limits.words())
      .list(kernels.words())
      .list(instructions.words())
      .list(steps.words());
} catch (const Error& error) {
  throw Error("The plan \"", plan.name(), "\" cannot be written: ", error.what(), ".");
}

}  // namespace hotsort::gen
