#include "gen/wgsl/values.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::gen::wgsl {
namespace {

// In a pattern, 0 to 3 after # are the inputs, a to c the same as signed, and T the result's type.
// Logical operators do not short-circuit, which would be control flow.
const char* core_pattern(spv::Op opcode) {
  switch (opcode) {
    case spv::OpCopyObject:
    case spv::OpBitcast: return "#0";
    case spv::OpIAdd: return "(#0+#1)";
    case spv::OpISub: return "(#0-#1)";
    case spv::OpIMul: return "(#0*#1)";
    case spv::OpUDiv: return "(#0/#1)";
    case spv::OpUMod: return "(#0%#1)";
    case spv::OpSDiv: return "#T(#a/#b)";
    case spv::OpSMod: return "#T((#a%#b+#b)%#b)";
    case spv::OpSNegate: return "(0u-#0)";
    case spv::OpIAddCarry: return "#T(#0+#1,u32((#0+#1)<#1))";
    case spv::OpISubBorrow: return "#T(#0-#1,u32(#0<#1))";
    case spv::OpUMulExtended: return "#T(#0*#1,high_product(#0,#1))";
    case spv::OpNot: return "(~#0)";
    case spv::OpLogicalNot: return "(!#0)";
    case spv::OpBitwiseAnd:
    case spv::OpLogicalAnd: return "(#0&#1)";
    case spv::OpBitwiseOr:
    case spv::OpLogicalOr: return "(#0|#1)";
    case spv::OpBitwiseXor: return "(#0^#1)";
    case spv::OpShiftLeftLogical: return "(#0<<#1)";
    case spv::OpShiftRightLogical: return "(#0>>#1)";
    case spv::OpShiftRightArithmetic: return "#T(#a>>#1)";
    case spv::OpBitCount: return "countOneBits(#0)";
    case spv::OpBitReverse: return "reverseBits(#0)";
    case spv::OpBitFieldUExtract: return "extractBits(#0,#1,#2)";
    case spv::OpBitFieldInsert: return "insertBits(#0,#1,#2,#3)";
    case spv::OpIEqual:
    case spv::OpLogicalEqual: return "(#0==#1)";
    case spv::OpINotEqual:
    case spv::OpLogicalNotEqual: return "(#0!=#1)";
    case spv::OpULessThan: return "(#0<#1)";
    case spv::OpULessThanEqual: return "(#0<=#1)";
    case spv::OpUGreaterThan: return "(#0>#1)";
    case spv::OpUGreaterThanEqual: return "(#0>=#1)";
    case spv::OpSLessThan: return "(#a<#b)";
    case spv::OpSLessThanEqual: return "(#a<=#b)";
    case spv::OpSGreaterThan: return "(#a>#b)";
    case spv::OpSGreaterThanEqual: return "(#a>=#b)";
    case spv::OpAny: return "any(#0)";
    case spv::OpAll: return "all(#0)";
    case spv::OpSelect: return "select(#2,#1,#0)";
    case spv::OpVectorExtractDynamic: return "#0[#1]";
    default: refuse(concat("SPIR-V opcode ", opcode));
  }
}

const char* glsl_pattern(uint32_t instruction) {
  switch (instruction) {
    case GLSLstd450UMin: return "min(#0,#1)";
    case GLSLstd450UMax: return "max(#0,#1)";
    case GLSLstd450UClamp: return "min(max(#0,#1),#2)";
    case GLSLstd450SMin: return "#T(min(#a,#b))";
    case GLSLstd450SMax: return "#T(max(#a,#b))";
    case GLSLstd450SClamp: return "#T(min(max(#a,#b),#c))";
    case GLSLstd450SAbs: return "#T(abs(#a))";
    case GLSLstd450FindILsb: return "firstTrailingBit(#0)";
    case GLSLstd450FindUMsb: return "firstLeadingBit(#0)";
    case GLSLstd450FindSMsb: return "#T(firstLeadingBit(#a))";
    default: refuse(concat("GLSL.std.450 instruction ", instruction));
  }
}

// The high word of a product, from products of halves.
constexpr const char* kHighProduct =
    "fn high_product(a:u32,b:u32)->u32{\n"
    "let low=(a>>16u)*(b&65535u)+(((a&65535u)*(b&65535u))>>16u);\n"
    "let middle=(a&65535u)*(b>>16u)+(low&65535u);\n"
    "return (a>>16u)*(b>>16u)+(low>>16u)+(middle>>16u);\n"
    "}\n";

}  // namespace

void refuse(const std::string& what) { throw Error("the WGSL writer cannot translate ", what); }

std::string Values::type(uint32_t id, bool atomic) {
  const std::vector<uint32_t>& operands = module_[id].operands;
  const spv::Op opcode = module_[id].opcode;
  if (atomic && opcode != spv::OpTypeInt && opcode != spv::OpTypeArray) {
    refuse("an atomic access to part of a vector or a structure");
  }
  switch (opcode) {
    case spv::OpTypeBool: return "bool";
    case spv::OpTypeInt:
      if (operands[0] != 32) refuse(concat(operands[0], "-bit integers"));
      return atomic ? "atomic<u32>" : "u32";
    case spv::OpTypeVector:
      return concat("vec", operands[1], type(operands[0]) == "bool" ? "<bool>" : "u");
    case spv::OpTypeArray:
      return concat("array<", type(operands[0], atomic), ",", part_count(id), ">");
    case spv::OpTypeStruct: {
      const auto [name, fresh] = struct_names_.try_emplace(id, concat("t", struct_names_.size()));
      if (!fresh) return name->second;
      std::string members;
      for (size_t i = 0; i < operands.size(); ++i)
        members += concat("m", i, ":", type(operands[i]), ",");
      declare(name->second, concat("struct ", name->second, "{", members, "}\n"));
      return name->second;
    }
    case spv::OpTypeFloat: refuse("floating-point numbers");
    case spv::OpTypeImage:
    case spv::OpTypeSampledImage: refuse("images");
    case spv::OpTypePointer: refuse("a pointer that is held as a value");
    default: refuse(concat("the type of SPIR-V opcode ", opcode));
  }
}

uint32_t Values::part_count(uint32_t type) const {
  const Instruction& whole = module_[type];
  if (whole.opcode == spv::OpTypeStruct) return static_cast<uint32_t>(whole.operands.size());
  return whole.opcode == spv::OpTypeArray ? module_.constant(whole.operands[1]) : whole.operands[1];
}

uint32_t Values::part_type(uint32_t type, uint32_t index) const {
  return module_[type].operands[module_[type].opcode == spv::OpTypeStruct ? index : 0];
}

std::string Values::part_suffix(uint32_t type, uint32_t index) const {
  if (module_[type].opcode == spv::OpTypeStruct) return concat(".m", index);
  // The optimizer may leave an index past the end in a branch that never runs.
  index = std::min(index, part_count(type) - 1);
  return module_[type].opcode == spv::OpTypeVector ? concat(".", "xyzw"[index])
                                                   : concat("[", index, "]");
}

bool Values::is_literal(uint32_t id) const {
  const spv::Op opcode = module_[id].opcode;
  return opcode == spv::OpUndef || (opcode >= spv::OpConstantTrue && opcode <= spv::OpConstantNull);
}

std::string Values::operator()(uint32_t id) {
  if (!is_literal(id)) return mention(id);
  const Instruction& literal = module_[id];
  const std::string name = type(literal.type);
  switch (literal.opcode) {
    case spv::OpConstantTrue: return "true";
    case spv::OpConstantFalse: return "false";
    case spv::OpConstant: return concat(literal.operands[0], "u");
    default: {
      std::vector<std::string> parts;
      parts.reserve(literal.operands.size());
      for (const uint32_t part : literal.operands) parts.push_back((*this)(part));
      return concat(name, "(", join(parts, ","), ")");
    }
  }
}

std::string Values::at_run_time(uint32_t id) {
  if (!is_literal(id)) return mention(id);
  needs_zero_ = true;
  return concat("(", (*this)(id), "+z)");
}

// None if it is no literal.
std::vector<uint32_t> Values::literal_words(uint32_t id) const {
  if (!is_literal(id)) return {};
  if (module_[id].opcode == spv::OpConstant) return module_[id].operands;
  if (module_[id].opcode != spv::OpConstantComposite) return {0};
  std::vector<uint32_t> words;
  words.reserve(module_[id].operands.size());
  for (const uint32_t part : module_[id].operands) words.push_back(literal_words(part)[0]);
  return words;
}

// A bit for each input that must not be a constant expression.
uint32_t Values::inputs_to_hide(const Instruction& instruction) const {
  const auto second_has = [&](auto is_wrong) {
    return std::ranges::any_of(literal_words(instruction.operands[1]), is_wrong) ? 2U : 0U;
  };
  const uint32_t first =
      is_literal(instruction.operands[0]) && is_literal(instruction.operands.back()) ? 1 : 0;
  switch (instruction.opcode) {
    case spv::OpIAdd:
    case spv::OpISub:
    case spv::OpIMul:
    case spv::OpSNegate:
    case spv::OpIAddCarry:
    case spv::OpISubBorrow:
    case spv::OpUMulExtended: return first;
    case spv::OpUDiv:
    case spv::OpUMod:
    case spv::OpSDiv:
    case spv::OpSMod: return first | second_has([](uint32_t word) { return word == 0; });
    case spv::OpShiftLeftLogical:
    case spv::OpShiftRightLogical:
    case spv::OpShiftRightArithmetic:
      return first | second_has([](uint32_t word) { return word >= 32; });
    case spv::OpVectorExtractDynamic:
    case spv::OpBitFieldUExtract: return 2;
    case spv::OpBitFieldInsert: return 4;
    default: return 0;
  }
}

std::string Values::fill(std::string_view pattern, uint32_t result_type,
                         std::span<const uint32_t> inputs, uint32_t hidden_inputs) {
  const auto input = [&](int index) {
    return hidden_inputs >> index & 1 ? at_run_time(inputs[index]) : (*this)(inputs[index]);
  };
  std::string text;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '#') {
      text += pattern[at];
    } else if (const char key = pattern[++at]; key == 'T') {
      text += type(result_type);
    } else if (key < 'a') {
      text += input(key - '0');
    } else {
      std::string signed_type = type(module_[inputs[key - 'a']].type);
      std::ranges::replace(signed_type, 'u', 'i');
      text += concat(signed_type, "(", input(key - 'a'), ")");
    }
  }
  return text;
}

std::string Values::insert(const std::string& whole, uint32_t whole_type,
                           std::span<const uint32_t> path, const std::string& part) {
  if (path.empty()) return part;
  std::vector<std::string> parts;
  for (uint32_t i = 0; i < part_count(whole_type); ++i) {
    const std::string old = whole + part_suffix(whole_type, i);
    parts.push_back(i == path[0] ? insert(old, part_type(whole_type, i), path.subspan(1), part)
                                 : old);
  }
  return concat(type(whole_type), "(", join(parts, ","), ")");
}

std::string Values::shuffle(const Instruction& instruction) {
  const std::vector<uint32_t>& operands = instruction.operands;
  const uint32_t in_first = part_count(module_[operands[0]].type);
  std::vector<std::string> parts;
  for (const uint32_t index : std::span(operands).subspan(2)) {
    const uint32_t source = operands[index < in_first ? 0 : 1];
    parts.push_back((*this)(source) +
                    part_suffix(module_[source].type, index < in_first ? index : index - in_first));
  }
  return concat(type(instruction.type), "(", join(parts, ","), ")");
}

std::string Values::arithmetic(const Instruction& instruction) {
  const std::span<const uint32_t> operands = instruction.operands;
  switch (instruction.opcode) {
    case spv::OpExtInst:
      return fill(glsl_pattern(operands[1]), instruction.type, operands.subspan(2));
    case spv::OpVectorShuffle: return shuffle(instruction);
    case spv::OpCompositeInsert:
      return insert((*this)(operands[1]), instruction.type, operands.subspan(2),
                    (*this)(operands[0]));
    case spv::OpCompositeExtract: {
      std::string text = (*this)(operands[0]);
      uint32_t whole = module_[operands[0]].type;
      for (const uint32_t index : operands.subspan(1)) {
        text += part_suffix(whole, index);
        whole = part_type(whole, index);
      }
      return text;
    }
    case spv::OpCompositeConstruct: {
      std::vector<std::string> parts;
      for (const uint32_t part : operands) parts.push_back((*this)(part));
      return concat(type(instruction.type), "(", join(parts, ","), ")");
    }
    case spv::OpUMulExtended: declare("high_product", kHighProduct); [[fallthrough]];
    case spv::OpIAddCarry:
    case spv::OpISubBorrow:
      if (type(module_[operands[0]].type) != "u32") refuse("extended arithmetic on vectors");
      [[fallthrough]];
    default: {
      const char* pattern = core_pattern(instruction.opcode);
      return fill(pattern, instruction.type, operands, inputs_to_hide(instruction));
    }
  }
}

Code Values::compute(const Instruction& instruction) {
  // A type that is refused makes a clearer message than an opcode does.
  if (instruction.type != 0) type(instruction.type);
  const auto across_lanes = [&](const char* pattern, size_t first_input) {
    return Code{
        fill(pattern, instruction.type, std::span(instruction.operands).subspan(first_input)),
        Effect::kVaries};
  };
  switch (instruction.opcode) {
    case spv::OpGroupNonUniformBallot: return across_lanes("subgroupBallot(#0)", 1);
    case spv::OpGroupNonUniformShuffle: return across_lanes("subgroupShuffle(#0,#1)", 1);
    case spv::OpGroupNonUniformShuffleXor: return across_lanes("subgroupShuffleXor(#0,#1)", 1);
    case spv::OpGroupNonUniformIAdd:
      if (instruction.operands[1] != spv::GroupOperationInclusiveScan) {
        refuse("a subgroup sum other than an inclusive scan");
      }
      return across_lanes("subgroupInclusiveAdd(#0)", 2);
    default: return pure(arithmetic(instruction));
  }
}

std::string Values::declarations() const {
  std::string text;
  for (const auto& [name, declaration] : declared_) text += declaration;
  return text;
}

}  // namespace hotsort::gen::wgsl
