#include "gen/wgsl/tree.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "gen/compile/slot_groups.h"
#include "gen/support/error.h"

namespace hotsort::gen::wgsl {
namespace {

using Kind = Statement::Kind;

// The blocks that a body can leave for; 0 where there is none.
struct Exits {
  uint32_t next = 0;  // By running off its end.
  uint32_t on_break = 0;
  uint32_t on_continue = 0;
  uint32_t on_break_if = 0;
};

// Whether it costs little and does no harm to run an arm that is not taken.
bool is_cheap(const Body& arm) {
  constexpr ptrdiff_t kMostSteps = 6;
  const auto is_harmless = [](const Statement& statement) {
    return statement.kind == Kind::kAssign ||
           (statement.kind == Kind::kCompute && statement.code.effect <= Effect::kStays);
  };
  return std::ranges::all_of(arm, is_harmless) &&
         std::ranges::count(arm, Kind::kCompute, &Statement::kind) <= kMostSteps;
}

// Each arm ends by assigning the same variables, in the same order.
bool can_select(const Body& then, const Body& otherwise) {
  return is_cheap(then) && is_cheap(otherwise) &&
         std::ranges::all_of(then, [](const Statement& statement) {
           return statement.type == "u32" || statement.type == "bool" ||
                  statement.type.starts_with("vec");
         });
}

// Adds an `if` whose arms meet again, with no `else` where that is cheap to avoid: SwiftShader's
// time to compile a loop can double with each `else` in it.
void add_choice(Body& body, Statement choice) {
  Body& then = choice.bodies[0];
  Body& otherwise = choice.bodies[1];
  if (can_select(then, otherwise)) {
    std::map<uint32_t, std::string> if_true;
    for (const Statement& statement : then) {
      if (statement.kind == Kind::kCompute) body.push_back(statement);
      if (statement.kind == Kind::kAssign) if_true[statement.value] = statement.code.text;
    }
    for (Statement& statement : otherwise) {
      if (statement.kind == Kind::kAssign) {
        statement.kind = Kind::kCompute;
        statement.code = pure(concat("select(", statement.code.text, ",",
                                     if_true.at(statement.value), ",", choice.code.text, ")"));
      }
      body.push_back(statement);
    }
    return;
  }
  if (is_cheap(then) && !is_cheap(otherwise)) {
    std::swap(then, otherwise);
    choice.code.text.insert(0, "!");
  }
  if (is_cheap(otherwise)) {
    body.insert(body.end(), otherwise.begin(), otherwise.end());
    otherwise.clear();
  }
  body.push_back(std::move(choice));
}

class TreeBuilder {
 public:
  TreeBuilder(const Module& module, Values& values, Memory& memory)
      : module_(module), values_(values), memory_(memory) {}

  Body build() {
    uint32_t entry = 0, label = 0;
    for (const Instruction& instruction : module_.instructions()) {
      if (instruction.opcode == spv::OpFunctionEnd) break;
      if (instruction.opcode == spv::OpLabel) {
        label = instruction.id;
        if (entry == 0) entry = label;
      } else if (instruction.opcode == spv::OpLoopMerge ||
                 instruction.opcode == spv::OpSelectionMerge) {
        blocks_[label].merge = &instruction;
      } else if (label != 0 && instruction.opcode != spv::OpLine &&
                 instruction.opcode != spv::OpNoLine) {
        blocks_[label].instructions.push_back(&instruction);
      }
    }
    Body body;
    add_blocks(body, entry, {});
    return body;
  }

 private:
  struct Block {
    std::vector<const Instruction*> instructions;  // The last is its branch.
    const Instruction* merge = nullptr;
    bool claimed = false;

    bool heads_loop() const { return merge != nullptr && merge->opcode == spv::OpLoopMerge; }
  };

  // The phis of a loop's header may read one another, so each has a second variable for what comes
  // in. Any other phi is its own.
  uint32_t incoming(const Block& block, uint32_t phi) const {
    return block.heads_loop() ? module_.id_bound() + phi : phi;
  }

  void assign_phis(Body& body, uint32_t from, uint32_t to) {
    const Block& block = blocks_.at(to);
    for (const Instruction* phi : block.instructions) {
      if (phi->opcode != spv::OpPhi) break;
      for (size_t i = 0; i < phi->operands.size(); i += 2) {
        if (phi->operands[i + 1] != from) continue;
        body.push_back({Kind::kAssign,
                        {values_(phi->operands[i])},
                        incoming(block, phi->id),
                        values_.type(phi->type)});
      }
    }
  }

  // Returns the block that this body goes on with, or 0.
  uint32_t add_edge(Body& body, uint32_t from, uint32_t to, const Exits& exits) {
    assign_phis(body, from, to);
    if (to == exits.next) return 0;
    if (to != exits.on_break && to != exits.on_continue) return claim(to);
    body.push_back({to == exits.on_break ? Kind::kBreak : Kind::kContinue});
    return 0;
  }

  // A construct claims its merge block before its bodies are built, so they cannot run on into it.
  uint32_t claim(uint32_t label) {
    if (std::exchange(blocks_.at(label).claimed, true)) {
      refuse("a case that falls through, or a jump out of two constructs");
    }
    return label;
  }

  Body arm(uint32_t from, uint32_t to, const Exits& exits) {
    Body body;
    add_blocks(body, add_edge(body, from, to, exits), exits);
    return body;
  }

  void add_blocks(Body& body, uint32_t label, const Exits& exits) {
    while (label != 0) {
      label =
          blocks_.at(label).heads_loop() ? add_loop(body, label) : add_block(body, label, exits);
    }
  }

  uint32_t add_loop(Body& body, uint32_t header) {
    const std::vector<uint32_t>& targets = blocks_.at(header).merge->operands;
    const uint32_t after = claim(targets[0]), latch = targets[1];
    Body turn, continuing;
    if (latch != header) claim(latch);
    const Exits exits{latch, after, latch};
    add_blocks(turn, add_block(turn, header, exits), exits);
    if (latch != header) add_blocks(continuing, latch, {.next = header, .on_break_if = after});
    turn.push_back({.kind = Kind::kContinuing});
    turn.back().bodies.push_back(std::move(continuing));
    body.push_back({.kind = Kind::kLoop});
    body.back().bodies.push_back(std::move(turn));
    return after;
  }

  uint32_t add_block(Body& body, uint32_t label, const Exits& exits) {
    const Block& block = blocks_.at(label);
    const Instruction& branch = *block.instructions.back();
    const auto steps = std::span(block.instructions).first(block.instructions.size() - 1);
    for (const InstructionGroup& group : group_by_slot(module_, memory_.masks(), steps)) {
      if (group.size() > 1) {
        add_accesses(body, group);
      } else {
        add_instruction(body, block, *group.front());
      }
    }
    switch (branch.opcode) {
      case spv::OpBranch: return add_edge(body, label, branch.operands[0], exits);
      case spv::OpBranchConditional: return add_if(body, label, branch, exits);
      case spv::OpSwitch: return add_switch(body, label, branch, exits);
      case spv::OpReturn: body.push_back({Kind::kReturn}); return 0;
      case spv::OpUnreachable: return 0;
      default: refuse(concat("the branch of SPIR-V opcode ", branch.opcode));
    }
  }

  uint32_t add_if(Body& body, uint32_t label, const Instruction& branch, const Exits& exits) {
    const Block& block = blocks_.at(label);
    const uint32_t targets[] = {branch.operands[1], branch.operands[2]};
    const std::string condition = values_(branch.operands[0]);
    const auto leads_to = [&](size_t side) {
      return Code{side == 0 ? condition : "!" + condition};
    };
    const bool merges = block.merge != nullptr && !block.heads_loop();
    for (size_t side = 0; side < 2 && !merges; ++side) {
      const uint32_t target = targets[side], other = targets[1 - side];
      if (target == exits.on_break_if) {
        // Neither block reads the other's variables, so both sets are assigned.
        assign_phis(body, label, target);
        assign_phis(body, label, other);
        body.push_back({Kind::kBreakIf, leads_to(side)});
        return 0;
      }
      if (target == exits.on_break || (target == exits.on_continue && target != exits.next)) {
        body.push_back(
            {.kind = Kind::kIf,
             .code = leads_to(side),
             .bodies = {arm(label, target, {0, exits.on_break, exits.on_continue}), {}}});
        return add_edge(body, label, other, exits);
      }
    }
    const uint32_t after = merges ? claim(block.merge->operands[0]) : 0;
    const Exits inner{merges ? after : exits.next, exits.on_break, exits.on_continue};
    Statement choice{Kind::kIf, leads_to(0)};
    for (const uint32_t target : targets) choice.bodies.push_back(arm(label, target, inner));
    if (merges) {
      add_choice(body, std::move(choice));
    } else {
      body.push_back(std::move(choice));
    }
    return after;
  }

  uint32_t add_switch(Body& body, uint32_t label, const Instruction& branch, const Exits& exits) {
    if (blocks_.at(label).merge == nullptr) refuse("a switch with no merge block");
    const uint32_t after = claim(blocks_.at(label).merge->operands[0]);
    std::map<uint32_t, std::vector<std::string>> selectors;
    for (size_t i = 2; i < branch.operands.size(); i += 2) {
      selectors[branch.operands[i + 1]].push_back(concat(branch.operands[i], "u"));
    }
    selectors[branch.operands[1]].clear();
    Statement choice{Kind::kSwitch, {values_(branch.operands[0])}};
    for (const auto& [target, numbers] : selectors) {
      choice.cases.push_back(numbers.empty() ? "default" : "case " + join(numbers, ","));
      choice.bodies.push_back(arm(label, target, {after, after, exits.on_continue}));
    }
    body.push_back(std::move(choice));
    return after;
  }

  // An `if` for each slot, with no `else`; see add_choice().
  void add_accesses(Body& body, const InstructionGroup& accesses) {
    const Instruction& first = *accesses.front();
    const std::string chosen = values_(module_[first.operands[0]].operands[1]);
    for (uint32_t left = slots_reached(first, memory_.masks()); left != 0; left &= left - 1) {
      const int slot = std::countr_zero(left);
      Body in_slot;
      for (const Instruction* access : accesses) {
        const bool loads = access->id != 0;
        in_slot.push_back({loads ? Kind::kAssign : Kind::kCompute,
                           memory_.access(*access, 1U << slot), access->id,
                           loads ? values_.type(access->type) : ""});
      }
      body.push_back({.kind = Kind::kIf,
                      .code = {concat("(", chosen, "==", slot, "u)")},
                      .bodies = {std::move(in_slot), {}}});
    }
  }

  void add_instruction(Body& body, const Block& block, const Instruction& instruction) {
    const auto add = [&](const Code& code) {
      body.push_back({Kind::kCompute, code, instruction.id,
                      instruction.id != 0 ? values_.type(instruction.type) : ""});
    };
    switch (instruction.opcode) {
      // These are spelled where they are used.
      case spv::OpVariable:
      case spv::OpAccessChain:
      case spv::OpUndef: return;
      case spv::OpPhi:
        if (block.heads_loop()) add({mention(incoming(block, instruction.id)), Effect::kStays});
        return;
      case spv::OpControlBarrier:
        // WGSL has no barrier for a subgroup. Kernels use that one for shared memory alone.
        if (module_.constant(instruction.operands[0]) == spv::ScopeWorkgroup &&
            (module_.constant(instruction.operands[2]) & spv::MemorySemanticsUniformMemoryMask) !=
                0) {
          add({"storageBarrier()", Effect::kBarrier});
        }
        return add({"workgroupBarrier()", Effect::kBarrier});
      default:
        return add(Memory::is_access(instruction.opcode) ? memory_.access(instruction)
                                                         : values_.compute(instruction));
    }
  }

  const Module& module_;
  Values& values_;
  Memory& memory_;
  std::map<uint32_t, Block> blocks_;
};

// Most accesses have one slot to choose from, so what computes an address's slot is mostly unused.
class Pruner {
 public:
  void prune(Body& kernel) {
    survey(kernel);
    while (!wanted_.empty()) {
      const uint32_t value = wanted_.back();
      wanted_.pop_back();
      if (!needed_.insert(value).second) continue;
      wanted_.insert(wanted_.end(), inputs_[value].begin(), inputs_[value].end());
    }
    sweep(kernel);
  }

 private:
  static bool is_optional(const Statement& statement) {
    return statement.value != 0 && statement.code.effect < Effect::kWrites;
  }

  void survey(const Body& body) {
    for (const Statement& statement : body) {
      std::vector<uint32_t>& list = is_optional(statement) ? inputs_[statement.value] : wanted_;
      for (const Mention& input : mentions_in(statement.code.text)) list.push_back(input.value);
      for (const Body& inner : statement.bodies) survey(inner);
    }
  }

  void sweep(Body& body) {
    std::erase_if(body, [&](const Statement& statement) {
      return is_optional(statement) && !needed_.contains(statement.value);
    });
    for (Statement& statement : body) {
      if (!needed_.contains(statement.value)) statement.value = 0;
      for (Body& inner : statement.bodies) sweep(inner);
    }
  }

  std::map<uint32_t, std::vector<uint32_t>> inputs_;
  std::vector<uint32_t> wanted_;
  std::set<uint32_t> needed_;
};

}  // namespace

Body build_tree(const Module& module, Values& values, Memory& memory) {
  Body kernel = TreeBuilder(module, values, memory).build();
  if (!kernel.empty() && kernel.back().kind == Kind::kReturn) kernel.pop_back();
  Pruner().prune(kernel);
  return kernel;
}

}  // namespace hotsort::gen::wgsl
