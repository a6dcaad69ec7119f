#include "gen/compile/reflect.h"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp>

#include "gen/support/error.h"
#include "runtime/format/bundle.h"

namespace hotsort::gen {
namespace {

using Operands = std::span<const uint32_t>;

struct Layout {
  uint32_t bytes = 0;
  uint32_t alignment = 1;

  uint32_t stride() const { return (bytes + alignment - 1) / alignment * alignment; }
  // Vulkan bounds shared memory by the standard storage buffer layout, which is what this follows.
  void append(Layout member) {
    bytes = Layout{bytes, member.alignment}.stride() + member.bytes;
    alignment = std::max(alignment, member.alignment);
  }
};

const char* text_of(Operands operands) { return reinterpret_cast<const char*>(operands.data()); }

class Reflector {
 public:
  Reflection run(const Spirv& spirv) {
    constexpr size_t kHeaderWords = 5;
    for (size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> spv::WordCountShift) {
      const auto opcode = static_cast<spv::Op>(spirv[at] & spv::OpCodeMask);
      const Operands operands(spirv.data() + at + 1, (spirv[at] >> spv::WordCountShift) - 1);
      read_type(opcode, operands);
      read_other(opcode, operands);
    }
    result_.shared_bytes = shared_.bytes;
    return result_;
  }

 private:
  void read_type(spv::Op opcode, Operands operands) {
    switch (opcode) {
      case spv::OpTypeBool: layouts_[operands[0]] = {4, 4}; break;
      case spv::OpTypeInt:
      case spv::OpTypeFloat: layouts_[operands[0]] = {operands[1] / 8, operands[1] / 8}; break;
      case spv::OpTypeVector: {
        const uint32_t scalar = layouts_[operands[1]].bytes;
        layouts_[operands[0]] = {scalar * operands[2], scalar * (operands[2] == 2 ? 2 : 4)};
        break;
      }
      case spv::OpTypeArray: {
        const Layout item = layouts_[operands[1]];
        layouts_[operands[0]] = {item.stride() * constants_[operands[2]], item.alignment};
        break;
      }
      case spv::OpTypeStruct: {
        Layout whole;
        for (const uint32_t member : operands.subspan(1)) whole.append(layouts_[member]);
        layouts_[operands[0]] = {whole.stride(), whole.alignment};
        members_[operands[0]] = operands.subspan(1);
        break;
      }
      case spv::OpTypePointer: pointees_[operands[0]] = operands[2]; break;
      case spv::OpConstant: constants_[operands[1]] = operands[2]; break;
      default: break;
    }
  }

  void read_other(spv::Op opcode, Operands operands) {
    switch (opcode) {
      case spv::OpCapability: read_capability(operands[0]); break;
      case spv::OpExecutionMode:
        if (operands[1] == spv::ExecutionModeLocalSize) {
          result_.invocations = operands[2] * operands[3] * operands[4];
        }
        break;
      case spv::OpName: names_[operands[0]] = text_of(operands.subspan(1)); break;
      case spv::OpMemberName:
        member_names_[{operands[0], operands[1]}] = text_of(operands.subspan(2));
        break;
      case spv::OpMemberDecorate:
        if (operands[2] == spv::DecorationOffset)
          offsets_[{operands[0], operands[1]}] = operands[3];
        break;
      case spv::OpVariable: read_variable(operands[1], pointees_[operands[0]], operands[2]); break;
      case spv::OpAccessChain:
      case spv::OpInBoundsAccessChain: check_indices(operands[2], operands.subspan(3)); break;
      default: break;
    }
  }

  void read_capability(uint32_t capability) {
    uint32_t& operations = result_.subgroup_operations;
    switch (capability) {
      case spv::CapabilityShader: break;
      case spv::CapabilityInt64: result_.features |= format::kShaderInt64; break;
      case spv::CapabilityPhysicalStorageBufferAddresses:
        result_.features |= format::kBufferDeviceAddress;
        break;
      case spv::CapabilityGroupNonUniform: operations |= VK_SUBGROUP_FEATURE_BASIC_BIT; break;
      case spv::CapabilityGroupNonUniformVote: operations |= VK_SUBGROUP_FEATURE_VOTE_BIT; break;
      case spv::CapabilityGroupNonUniformBallot:
        operations |= VK_SUBGROUP_FEATURE_BALLOT_BIT;
        break;
      case spv::CapabilityGroupNonUniformShuffle:
        operations |= VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
        break;
      case spv::CapabilityGroupNonUniformShuffleRelative:
        operations |= VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
        break;
      case spv::CapabilityGroupNonUniformArithmetic:
        operations |= VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
        break;
      default:
        throw Error("it needs SPIR-V capability ", capability, ", which a bundle cannot state");
    }
  }

  void read_variable(uint32_t id, uint32_t type, uint32_t storage) {
    if (storage == spv::StorageClassWorkgroup) shared_.append(layouts_[type]);
    if (storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate) {
      locals_.insert(id);
    }
    if (storage != spv::StorageClassPushConstant) return;
    for (uint32_t index = 0; index < members_[type].size(); ++index) {
      result_.push.push_back({member_names_[{type, index}], offsets_[{type, index}],
                              layouts_[members_[type][index]].bytes});
    }
  }

  void check_indices(uint32_t base, Operands indices) {
    if (!locals_.contains(base)) return;
    for (const uint32_t index : indices) {
      if (constants_.contains(index)) continue;
      throw Error("it indexes the local array `", names_[base],
                  "` at run time, which would take that out of registers");
    }
  }

  Reflection result_;
  Layout shared_;
  std::map<uint32_t, Layout> layouts_;
  std::map<uint32_t, uint32_t> constants_, pointees_;
  std::map<uint32_t, Operands> members_;
  std::map<uint32_t, std::string> names_;
  std::map<std::pair<uint32_t, uint32_t>, std::string> member_names_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> offsets_;
  std::set<uint32_t> locals_;
};

}  // namespace

Reflection reflect(const Spirv& spirv) { return Reflector().run(spirv); }

}  // namespace hotsort::gen
