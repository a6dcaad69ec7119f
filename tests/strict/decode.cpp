// From SPIR-V to steps. A value is a list of registers, so making and parting composites takes
// none.
#include <algorithm>
#include <map>
#include <numeric>

#include "gen/support/error.h"
#include "tests/strict/kernel.h"

namespace hotsort::strict {
namespace {

using Operands = std::span<const uint32_t>;
using Registers = std::vector<Register>;

struct Type {
  uint32_t words = 0;
  uint32_t element = 0;  // Of a vector, an array or a pointer.
  uint32_t stride_bytes = 0;
  std::vector<uint32_t> members;
  std::map<uint32_t, uint32_t> member_bytes;  // Where each begins.
};

struct Value {
  uint32_t type = 0;
  Registers words;  // For a pointer, its address; but for one to a built-in, what it points to.
  Place place;
  bool is_built_in = false;
  uint32_t constant = 0;
};

Register register_of(uint32_t built_in) {
  switch (built_in) {
    case spv::BuiltInSubgroupLocalInvocationId: return kLane;
    case spv::BuiltInSubgroupId: return kSubgroup;
    case spv::BuiltInSubgroupSize: return kLanes;
    case spv::BuiltInNumSubgroups: return kSubgroups;
    case spv::BuiltInLocalInvocationIndex: return kLocalIndex;
    case spv::BuiltInLocalInvocationId: return kLocalId;
    case spv::BuiltInGlobalInvocationId: return kGlobalId;
    case spv::BuiltInWorkgroupId: return kWorkgroupId;
    case spv::BuiltInNumWorkgroups: return kWorkgroups;
    default: throw Error("It does not know built-in ", built_in, ".");
  }
}

class Decoder {
 public:
  Decoder(Operands spirv, const std::set<uint32_t>& true_constants)
      : true_constants_(true_constants), types_(spirv[3]), values_(spirv[3]) {
    for (size_t at = 5; at < spirv.size(); at += spirv[at] >> spv::WordCountShift) {
      opcode_ = static_cast<spv::Op>(spirv[at] & spv::OpCodeMask);
      const Operands operands = spirv.subspan(at + 1, (spirv[at] >> spv::WordCountShift) - 1);
      if (declare(operands) || branch(operands) || act(operands)) continue;
      Value& result = values_.at(operands[1]);
      result.type = operands[0];
      result.words = evaluate(result, operands.subspan(2));
    }
    for (const Phi& phi : phis_) {
      for (size_t pair = 0; pair < phi.sources.size(); pair += 2) {
        block_ = block_of(phi.sources[pair + 1]);
        for (size_t w = 0; w < phi.incoming.size(); ++w)
          add({Action::kKeep, phi.incoming[w], {words(phi.sources[pair])[w]}});
      }
    }
  }

  Kernel take() { return std::move(kernel_); }

 private:
  struct Phi {
    Registers incoming;  // Each block before sets these as it ends.
    Operands sources;
  };

  bool declare(Operands operands) {
    switch (opcode_) {
      case spv::OpExecutionMode:
        if (operands[3] * operands[4] != 1) throw Error("It takes workgroups of one axis.");
        kernel_.invocations = operands[2];
        break;
      case spv::OpDecorate:
        if (operands[1] == spv::DecorationArrayStride)
          types_[operands[0]].stride_bytes = operands[2];
        if (operands[1] == spv::DecorationBuiltIn || operands[1] == spv::DecorationBinding)
          values_[operands[0]].place.first |= operands[2];
        if (operands[1] == spv::DecorationSpecId)
          values_[operands[0]].constant = true_constants_.contains(operands[2]);
        if (operands[1] == spv::DecorationDescriptorSet)
          values_[operands[0]].place.first |= binding_key(operands[2], 0);
        break;
      case spv::OpMemberDecorate:
        if (operands[2] == spv::DecorationOffset)
          types_[operands[0]].member_bytes[operands[1]] = operands[3];
        kernel_.is_coherent |= operands[2] == spv::DecorationCoherent;
        break;
      case spv::OpString: files_[operands[0]] = reinterpret_cast<const char*>(&operands[1]); break;
      case spv::OpLine:
        kernel_.origins.push_back(concat(files_[operands[0]], ":", operands[1]));
        break;
      case spv::OpTypeBool: types_[operands[0]].words = 1; break;
      case spv::OpTypeInt:
      case spv::OpTypeFloat: types_[operands[0]].words = operands[1] / 32; break;
      case spv::OpTypeVector: declare_array(operands, operands[2]); break;
      case spv::OpTypeArray: declare_array(operands, values_[operands[2]].constant); break;
      case spv::OpTypeRuntimeArray: declare_array(operands, 0); break;
      case spv::OpTypeStruct:
        for (Type& type = types_[operands[0]]; const uint32_t member : operands.subspan(1)) {
          type.member_bytes.emplace(type.members.size(), type.words * 4);
          type.members.push_back(member);
          type.words += types_[member].words;
        }
        break;
      case spv::OpTypePointer: types_[operands[0]].element = operands[2]; [[fallthrough]];
      case spv::OpTypeForwardPointer: types_[operands[0]].words = 2; break;
      case spv::OpCapability:
        kernel_.has_addresses |= operands[0] == spv::CapabilityPhysicalStorageBufferAddresses;
        break;
      case spv::OpExtension:
      case spv::OpExtInstImport:
      case spv::OpMemoryModel:
      case spv::OpEntryPoint:
      case spv::OpSource:
      case spv::OpSourceExtension:
      case spv::OpModuleProcessed:
      case spv::OpNoLine:
      case spv::OpName:
      case spv::OpMemberName:
      case spv::OpTypeVoid:
      case spv::OpTypeFunction:
      case spv::OpTypeImage:
      case spv::OpTypeSampledImage:
      case spv::OpFunction:
      case spv::OpFunctionEnd: break;
      default: return false;
    }
    return true;
  }

  void declare_array(Operands operands, uint32_t length) {
    Type& type = types_[operands[0]];
    type.element = operands[1];
    type.words = length * types_[type.element].words;
    if (type.stride_bytes == 0) type.stride_bytes = types_[type.element].words * 4;
  }

  bool branch(Operands operands) {
    // Naming a block may move the others, so each assignment finds its block last.
    const auto block = [&]() -> Block& { return kernel_.blocks[block_]; };
    const auto add_case = [&](Block::Case next) { block().cases.push_back(next); };
    switch (opcode_) {
      case spv::OpLabel: block_ = block_of(operands[0]); break;
      case spv::OpLoopMerge: block().continue_target = block_of(operands[1]); [[fallthrough]];
      case spv::OpSelectionMerge: block().merge = block_of(operands[0]); break;
      case spv::OpBranch: block().otherwise = block_of(operands[0]); break;
      case spv::OpBranchConditional:
        block().selector = word(operands[0]);
        block().otherwise = block_of(operands[1]);
        add_case({0, block_of(operands[2])});
        break;
      case spv::OpSwitch:
        block().selector = word(operands[0]);
        block().otherwise = block_of(operands[1]);
        for (size_t pair = 2; pair < operands.size(); pair += 2)
          add_case({operands[pair], block_of(operands[pair + 1])});
        break;
      case spv::OpReturn:
      case spv::OpUnreachable: break;
      default: return false;
    }
    return true;
  }

  // The instructions that have no result.
  bool act(Operands operands) {
    switch (opcode_) {
      case spv::OpStore:
        access(Action::kStore, values_[operands[0]], words(operands[1]), operands.subspan(2));
        break;
      case spv::OpImageWrite: access_texel(Action::kStore, operands, words(operands[2])); break;
      case spv::OpAtomicStore: atomic(operands); break;
      case spv::OpControlBarrier:
        if ((values_[operands[2]].constant & spv::MemorySemanticsUniformMemoryMask) != 0)
          add({Action::kMemoryBarrier});
        add({values_[operands[0]].constant == spv::ScopeSubgroup ? Action::kSubgroupBarrier
                                                                 : Action::kBarrier});
        break;
      case spv::OpMemoryBarrier:
        if ((values_[operands[1]].constant & spv::MemorySemanticsUniformMemoryMask) != 0)
          add({Action::kMemoryBarrier});
        break;
      default: return false;
    }
    return true;
  }

  Registers evaluate(Value& result, Operands operands) {
    const uint32_t size = types_[result.type].words;
    switch (opcode_) {
      case spv::OpConstant:
        result.constant = operands[0];
        return each(size, [&](size_t w) { return constant(operands[w]); });
      case spv::OpSpecConstantFalse: return {result.constant != 0 ? constant(1) : kZero};
      case spv::OpConstantTrue: return {constant(1)};
      case spv::OpConstantFalse:
      case spv::OpConstantNull: return Registers(size, kZero);
      case spv::OpUndef: return Registers(size, constant(noise(0)));
      case spv::OpVariable: return variable(result, operands);
      case spv::OpAccessChain: return access_chain(result, operands);
      case spv::OpLoad: {
        const Value& pointer = values_[operands[0]];
        if (pointer.place.space == Space::kImage) result.place = pointer.place;
        if (pointer.is_built_in) return pointer.words;
        return access(Action::kLoad, pointer, Registers(size), operands.subspan(1));
      }
      case spv::OpImageFetch: return access_texel(Action::kLoad, operands, Registers(size));
      case spv::OpImage:
      case spv::OpCopyObject: result.place = values_[operands[0]].place; [[fallthrough]];
      case spv::OpBitcast: return words(operands[0]);
      case spv::OpPhi: {
        phis_.push_back({each(size, [&](size_t) { return kernel_.registers++; }), operands});
        return each(size, [&](size_t w) {
          return add({Action::kKeep, kernel_.registers++, {phis_.back().incoming[w]}});
        });
      }
      case spv::OpConstantComposite:
      case spv::OpCompositeConstruct: return joined(operands);
      case spv::OpVectorShuffle: {
        const Registers both = joined(operands.first(2));
        return each(size, [&](size_t w) {
          return operands[2 + w] < both.size() ? both[operands[2 + w]] : constant(noise(0));
        });
      }
      case spv::OpCompositeExtract: {
        const uint32_t first = first_word(values_[operands[0]].type, operands.subspan(1));
        return each(size, [&](size_t w) { return words(operands[0])[first + w]; });
      }
      case spv::OpCompositeInsert: {
        Registers all = words(operands[1]);
        std::ranges::copy(words(operands[0]), &all[first_word(result.type, operands.subspan(2))]);
        return all;
      }
      case spv::OpVectorExtractDynamic: {
        Register picked = constant(noise(0));
        for (uint32_t w = 0; w < words(operands[0]).size(); ++w) {
          picked = compute(spv::OpSelect, compute(spv::OpIEqual, word(operands[1]), constant(w)),
                           words(operands[0])[w], picked);
        }
        return {picked};
      }
      default: break;
    }
    if (opcode_ >= spv::OpAtomicLoad && opcode_ <= spv::OpAtomicXor) return {atomic(operands)};
    if (opcode_ >= spv::OpGroupNonUniformElect) return across_lanes(operands.subspan(1));
    return arithmetic(size, operands);
  }

  Registers arithmetic(uint32_t size, Operands operands) {
    switch (opcode_) {
      case spv::OpExtInst:
        return componentwise(glsl_operation(operands[1]), size, operands.subspan(2));
      case spv::OpAny:
      case spv::OpAll:
        return {std::accumulate(
            words(operands[0]).begin() + 1, words(operands[0]).end(), word(operands[0]),
            [&](Register a, Register b) {
              return compute(opcode_ == spv::OpAny ? spv::OpLogicalOr : spv::OpLogicalAnd, a, b);
            })};
      case spv::OpIAddCarry:
      case spv::OpUMulExtended: {
        const Register a = word(operands[0]), b = word(operands[1]);
        return {compute(opcode_ == spv::OpIAddCarry ? spv::OpIAdd : spv::OpIMul, a, b),
                compute(opcode_, a, b)};
      }
      default: break;
    }
    const Type& first = types_[values_[operands[0]].type];
    if (first.words == 2 && first.element == 0) return on_64_bits(operands);
    return componentwise(core_operation(opcode_), size, operands);
  }

  Registers on_64_bits(Operands operands) {
    const Registers& a = words(operands[0]);
    if (opcode_ == spv::OpUConvert) return {a[0]};
    const Registers& b = words(operands.back());
    if (opcode_ == spv::OpULessThan) {
      return {compute(spv::OpSelect, compute(spv::OpIEqual, a[1], b[1]),
                      compute(opcode_, a[0], b[0]), compute(opcode_, a[1], b[1]))};
    }
    const Lanewise shift =
        known(opcode_ == spv::OpShiftRightLogical ? shift_pair_right() : nullptr);
    return {add({Action::kCompute, kernel_.registers++, {a[0], a[1], b[0]}, shift}),
            add({Action::kCompute, kernel_.registers++, {a[1], kZero, b[0]}, shift})};
  }

  Registers componentwise(Lanewise operation, uint32_t size, Operands operands) {
    return each(size, [&](size_t w) {
      Step step{Action::kCompute, kernel_.registers++, {}, known(operation)};
      for (size_t i = 0; i < operands.size(); ++i)
        step.in.at(i) = words(operands[i])[std::min(w, words(operands[i]).size() - 1)];
      return add(step);
    });
  }

  // Only whole subgroups may run these.
  Registers across_lanes(Operands operands) {
    const auto step = [&](Action action, Register a, Register b, spv::Op join) {
      return add({action, kernel_.registers++, {a, b}, known(core_operation(join))});
    };
    switch (opcode_) {
      case spv::OpGroupNonUniformElect:
        return {compute(spv::OpIEqual, kLane, step(Action::kShuffle, kZero, kZero, spv::OpIAdd))};
      case spv::OpGroupNonUniformBallot:
        return each(4, [&](uint32_t w) -> Register {
          if (w >= 2) return kZero;
          const Register bit = compute(opcode_, word(operands[0]), kLane, constant(w));
          return step(Action::kReduce, bit, kZero, spv::OpBitwiseOr);
        });
      case spv::OpGroupNonUniformShuffle:
        return {step(Action::kShuffle, word(operands[0]), word(operands[1]), spv::OpIAdd)};
      case spv::OpGroupNonUniformShuffleXor:
        return {step(Action::kShuffle, word(operands[0]),
                     compute(spv::OpBitwiseXor, kLane, word(operands[1])), spv::OpIAdd)};
      default:
        known(operands[0] <= spv::GroupOperationInclusiveScan ? core_operation(opcode_) : nullptr);
        return {step(
            operands[0] == spv::GroupOperationReduce ? Action::kReduce : Action::kInclusiveScan,
            word(operands[1]), kZero, opcode_)};
    }
  }

  Registers variable(Value& result, Operands operands) {
    const uint32_t size = types_[types_[result.type].element].words;
    const auto take = [&](Space space, uint32_t& used) {
      result.place = {space, used, size};
      used += size;
    };
    if (operands.size() > 1) throw Error("It takes no variable with an initializer.");
    switch (operands[0]) {
      case spv::StorageClassInput:
        result.is_built_in = true;
        return each(size, [&](uint32_t w) { return register_of(result.place.first) + w; });
      case spv::StorageClassUniformConstant: result.place.space = Space::kImage; break;
      case spv::StorageClassStorageBuffer:
        result.place.space = Space::kBuffer;
        kernel_.buffers.push_back(result.place.first);
        break;
      case spv::StorageClassPushConstant: {
        result.place = {Space::kPush, 0, kPushWords};
        const Type& block = types_[types_[result.type].element];
        for (const auto& [member, bytes] : block.member_bytes) {
          if (types_[block.members[member]].words == 2) kernel_.push_addresses.push_back(bytes / 4);
        }
        break;
      }
      case spv::StorageClassWorkgroup: take(Space::kShared, kernel_.shared_words); break;
      case spv::StorageClassPrivate:
      case spv::StorageClassFunction: take(Space::kPrivate, kernel_.private_words); break;
      default: throw Error("It does not know storage class ", operands[0], ".");
    }
    return {kZero, kZero};
  }

  // Offsets are computed in 32 bits, as some drivers do.
  Registers access_chain(Value& result, Operands operands) {
    const Value& base = values_[operands[0]];
    result.place = base.place;
    result.is_built_in = base.is_built_in;
    if (base.is_built_in) return {base.words[values_[operands[1]].constant]};
    Registers address = base.words;
    uint32_t pointee = types_[base.type].element;
    for (const uint32_t index : operands.subspan(1)) {
      const Type& type = types_[pointee];
      const uint32_t member = values_[index].constant;
      const Register bytes = type.members.empty()
                                 ? compute(spv::OpIMul, word(index), constant(type.stride_bytes))
                                 : constant(type.member_bytes.at(member));
      pointee = type.members.empty() ? type.element : type.members[member];
      if (bytes == kZero) continue;
      if (base.place.space == Space::kDevice)
        address[1] = compute(spv::OpIAdd, address[1], compute(spv::OpIAddCarry, address[0], bytes));
      address[0] = address[0] == kZero ? bytes : compute(spv::OpIAdd, address[0], bytes);
    }
    return address;
  }

  // Stores `data`, or loads as many words.
  Registers access(Action action, const Value& pointer, const Registers& data, Operands options) {
    Place place = pointer.place;
    if (!options.empty() && (options[0] & spv::MemoryAccessAlignedMask) != 0)
      place.alignment = options[1];
    return each(data.size(), [&](size_t w) {
      place.extra_bytes = byte_of_word(types_[pointer.type].element, w);
      return add({action,
                  action == Action::kLoad ? kernel_.registers++ : kZero,
                  {data[w], kZero, pointer.words[0], pointer.words[1]},
                  nullptr,
                  place});
    });
  }

  Registers access_texel(Action action, Operands operands, const Registers& data) {
    Place place = values_[operands[0]].place;
    return each(data.size(), [&](size_t w) {
      place.extra_bytes = w * 4;
      return add({action,
                  action == Action::kLoad ? kernel_.registers++ : kZero,
                  {data[w], kZero, words(operands[1])[0], words(operands[1])[1]},
                  nullptr,
                  place});
    });
  }

  Register atomic(Operands operands) {
    const Value& pointer = values_[operands[0]];
    Step step{Action::kAtomicLoad,
              kernel_.registers++,
              {kZero, kZero, pointer.words[0], pointer.words[1]},
              nullptr,
              pointer.place};
    if (opcode_ == spv::OpAtomicLoad) return add(step);
    step.action = Action::kAtomic;
    step.compute = known(core_operation(opcode_));
    const Operands data = operands.subspan(opcode_ == spv::OpAtomicCompareExchange ? 4 : 3);
    for (size_t i = 0; i < data.size(); ++i) step.in[i] = word(data[i]);
    return add(step);
  }

  uint32_t first_word(uint32_t composite, Operands indices) const {
    uint32_t first = 0;
    for (const uint32_t index : indices) {
      const Type& type = types_[composite];
      composite = type.members.empty() ? type.element : type.members[index];
      for (uint32_t before = 0; before < index; ++before)
        first += types_[type.members.empty() ? type.element : type.members[before]].words;
    }
    return first;
  }

  uint32_t byte_of_word(uint32_t id, uint32_t w) const {
    const Type& type = types_[id];
    for (uint32_t member = 0; member < type.members.size(); ++member) {
      const uint32_t size = types_[type.members[member]].words;
      if (w < size) return type.member_bytes.at(member) + byte_of_word(type.members[member], w);
      w -= size;
    }
    if (type.stride_bytes == 0) return w * 4;
    const uint32_t size = types_[type.element].words;
    return w / size * type.stride_bytes + byte_of_word(type.element, w % size);
  }

  template <class Make>
  static Registers each(size_t count, Make make) {
    Registers made(count);
    for (uint32_t w = 0; w < count; ++w) made[w] = make(w);
    return made;
  }

  Registers joined(Operands parts) const {
    Registers all;
    for (const uint32_t part : parts) all.insert(all.end(), words(part).begin(), words(part).end());
    return all;
  }

  const Registers& words(uint32_t id) const { return values_[id].words; }
  Register word(uint32_t id) const { return words(id).at(0); }

  Register constant(uint32_t word) {
    const auto [found, is_new] = constants_.emplace(word, kernel_.registers);
    if (is_new) kernel_.constants.push_back({kernel_.registers++, word});
    return found->second;
  }

  Lanewise known(Lanewise operation) const {
    if (operation == nullptr) throw Error("It does not know opcode ", opcode_, ".");
    return operation;
  }

  Register compute(spv::Op opcode, Register a, Register b, Register c = kZero) {
    return add({Action::kCompute, kernel_.registers++, {a, b, c}, known(core_operation(opcode))});
  }

  Register add(Step step) {
    step.origin = static_cast<uint32_t>(kernel_.origins.size() - 1);
    return kernel_.blocks.at(block_).steps.emplace_back(step).out;
  }

  uint32_t block_of(uint32_t label) {
    const auto [found, is_new] = blocks_.emplace(label, kernel_.blocks.size());
    if (is_new) kernel_.blocks.emplace_back();
    return found->second;
  }

  Kernel kernel_;
  const std::set<uint32_t>& true_constants_;
  std::vector<Type> types_;
  std::vector<Value> values_;
  std::map<uint32_t, Register> constants_ = {{0, kZero}};
  std::map<uint32_t, uint32_t> blocks_;
  std::vector<Phi> phis_;
  uint32_t block_ = kNoBlock;
  std::map<uint32_t, std::string> files_;
  spv::Op opcode_ = spv::OpNop;
};

}  // namespace

Kernel decode(std::span<const uint32_t> spirv, const std::set<uint32_t>& true_constants) {
  Kernel kernel = Decoder(spirv, true_constants).take();
  order_blocks(kernel);
  allocate_registers(kernel);
  return kernel;
}

}  // namespace hotsort::strict
