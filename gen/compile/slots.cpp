#include "gen/compile/slots.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

using Path = std::vector<uint32_t>;  // Indices into a composite, down to a word.

// Finds the members of the push block that a word may be a copy of.
class Tracer {
 public:
  explicit Tracer(const Module& module) : module_(module) {}

  // A bit for each member.
  uint32_t origins(uint32_t id) {
    const auto [known, fresh] = known_.try_emplace(id);
    if (!fresh) return known->second;
    seen_.clear();
    return known->second = trace(id, {});
  }

 private:
  uint32_t trace(uint32_t id, Path path) {
    if (!seen_.emplace(id, path).second) return 0;
    const auto& [opcode, type, own, operands] = module_[id];
    switch (opcode) {
      // The slot of an address that is never used.
      case spv::OpUndef:
      case spv::OpConstant:
      case spv::OpConstantNull:
      case spv::OpConstantComposite: return 0;
      case spv::OpCopyObject: return trace(operands[0], path);
      case spv::OpSelect: return trace(operands[1], path) | trace(operands[2], path);
      case spv::OpPhi: {
        uint32_t members = 0;
        for (size_t i = 0; i < operands.size(); i += 2) members |= trace(operands[i], path);
        return members;
      }
      case spv::OpCompositeExtract:
        path.insert(path.begin(), operands.begin() + 1, operands.end());
        return trace(operands[0], path);
      case spv::OpCompositeInsert: {
        const auto [unmatched, rest] =
            std::mismatch(operands.begin() + 2, operands.end(), path.begin(), path.end());
        return unmatched == operands.end() ? trace(operands[0], {rest, path.end()})
                                           : trace(operands[1], path);
      }
      case spv::OpCompositeConstruct:
        if (module_[type].opcode == spv::OpTypeVector) return trace_component(operands, path[0]);
        return trace(operands[path[0]], {path.begin() + 1, path.end()});
      case spv::OpVectorShuffle: return trace_component(operands, operands[2 + path[0]]);
      case spv::OpLoad:
        if (const Instruction& chain = module_[operands[0]];
            chain.opcode == spv::OpAccessChain &&
            module_.storage_class(chain.operands[0]) == spv::StorageClassPushConstant) {
          return 1U << module_.constant(chain.operands[1]);
        }
        [[fallthrough]];
      default:
        throw Error("with bindings an address must be a pushed one, but one comes from opcode ",
                    opcode);
    }
  }

  // Among all the components of those words and vectors.
  uint32_t trace_component(std::span<const uint32_t> parts, uint32_t component) {
    const Instruction& type = module_[module_[parts[0]].type];
    const bool is_vector = type.opcode == spv::OpTypeVector;
    const uint32_t size = is_vector ? type.operands[1] : 1;
    if (component >= size) return trace_component(parts.subspan(1), component - size);
    return trace(parts[0], is_vector ? Path{component} : Path{});
  }

  const Module& module_;
  std::map<uint32_t, uint32_t> known_;
  std::set<std::pair<uint32_t, Path>> seen_;
};

}  // namespace

SlotMasks assign_slots(const Module& module, const std::vector<PushMember>& push,
                       const SlotRules& rules) {
  Tracer tracer(module);
  std::map<uint32_t, uint32_t> origins;
  std::vector<uint32_t> uses(push.size());
  for (const Instruction& chain : module.instructions()) {
    if (chain.opcode != spv::OpAccessChain ||
        module.storage_class(chain.operands[0]) != spv::StorageClassStorageBuffer) {
      continue;
    }
    const uint32_t members = origins[chain.id] = tracer.origins(chain.operands[1]);
    for (size_t member = 0; member < push.size(); ++member) uses[member] += members >> member & 1;
  }

  std::vector<uint32_t> of_member(push.size());
  uint32_t next = 0;
  for (size_t member = 0; member < push.size(); ++member) {
    const auto pin = rules.pinned.find(push[member].name);
    if (uses[member] == 0 || pin == rules.pinned.end()) continue;
    of_member[member] = 1U << pin->second;
    next = std::max(next, pin->second + 1);
  }
  // The busiest come first, so that they have the fewest slots to choose from.
  std::vector<size_t> order(push.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t member) { return uses[member]; });
  for (const size_t member : order) {
    if (uses[member] == 0 || of_member[member] != 0) continue;
    if (next == rules.most && !rules.exclusive)
      throw Error("`", push[member].name, "` would need more than ", rules.most, " slots");
    next = std::min(next + 1, rules.most);
    of_member[member] = rules.exclusive ? (1U << next) - 1 : 1U << (next - 1);
  }

  SlotMasks masks;
  for (size_t member = 0; member < push.size(); ++member) {
    masks.of_push_word.resize(push[member].offset / 4);
    masks.of_push_word.push_back(of_member[member]);
  }
  for (const auto& [access, members] : origins) {
    uint32_t& mask = masks.of_access[access];
    for (size_t member = 0; member < push.size(); ++member) {
      if (members >> member & 1) mask |= of_member[member];
    }
    if (mask == 0) throw Error("with bindings an address must be a pushed one, not a constant");
  }
  return masks;
}

}  // namespace hotsort::gen
