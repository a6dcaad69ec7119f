#include "gen/wgsl/memory.h"

#include <algorithm>
#include <bit>

#include "gen/support/error.h"

namespace hotsort::gen::wgsl {
namespace {

bool is_atomic(spv::Op opcode) { return opcode >= spv::OpAtomicLoad && opcode <= spv::OpAtomicXor; }
bool is_load(spv::Op opcode) { return opcode == spv::OpLoad || opcode == spv::OpAtomicLoad; }
bool is_store(spv::Op opcode) { return opcode == spv::OpStore || opcode == spv::OpAtomicStore; }

// What follows "atomic" in the name of WGSL's function.
const char* verb_of(spv::Op opcode) {
  if (is_load(opcode)) return "Load";
  if (is_store(opcode)) return "Store";
  switch (opcode) {
    case spv::OpAtomicIAdd: return "Add";
    case spv::OpAtomicISub: return "Sub";
    case spv::OpAtomicAnd: return "And";
    case spv::OpAtomicOr: return "Or";
    case spv::OpAtomicXor: return "Xor";
    case spv::OpAtomicUMin: return "Min";
    case spv::OpAtomicUMax: return "Max";
    case spv::OpAtomicExchange: return "Exchange";
    case spv::OpAtomicCompareExchange: refuse("a compare-exchange in device memory");
    default: refuse(concat("the atomic of SPIR-V opcode ", opcode));
  }
}

uint32_t padded(uint32_t bytes, uint32_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

}  // namespace

Memory::Memory(const Module& module, const SlotMasks& masks, Values& values)
    : module_(module), masks_(masks), values_(values) {
  for (const auto& [opcode, type, id, operands] : module.instructions()) {
    if (opcode == spv::OpDecorate && operands[1] == spv::DecorationBuiltIn) {
      builtin_of_[operands[0]] = operands[2];
    } else if (opcode == spv::OpDecorate && operands[1] == spv::DecorationArrayStride) {
      strides_[operands[0]] = operands[2];
    } else if (opcode == spv::OpMemberDecorate && operands[2] == spv::DecorationOffset) {
      offsets_[{operands[0], operands[1]}] = operands[3];
    } else if (is_atomic(opcode)) {
      const Pointer pointer = follow(operands[0]);
      atomic_slots_ |= pointer.slot_mask;
      atomic_variables_.insert(pointer.variable);
    }
  }
  for (const Instruction& instruction : module.instructions()) {
    if (instruction.opcode == spv::OpVariable) add_variable(instruction);
  }
}

bool Memory::is_access(spv::Op opcode) {
  return opcode == spv::OpLoad || opcode == spv::OpStore || is_atomic(opcode);
}

Memory::Pointer Memory::follow(uint32_t pointer) const {
  const Instruction& chain = module_[pointer];
  if (chain.opcode == spv::OpVariable) return {pointer, 0, {}};
  if (chain.opcode != spv::OpAccessChain) refuse("a pointer that is held as a value");
  Pointer whole = follow(chain.operands[0]);
  whole.indices.insert(whole.indices.end(), chain.operands.begin() + 1, chain.operands.end());
  if (masks_.of_access.contains(pointer)) whole.slot_mask = masks_.of_access.at(pointer);
  return whole;
}

Memory::Extent Memory::extent_of(uint32_t type) const {
  const spv::Op opcode = module_[type].opcode;
  if (opcode == spv::OpTypeInt || opcode == spv::OpTypeBool) return {4, 4};
  const uint32_t parts = values_.part_count(type);
  if (opcode == spv::OpTypeVector) return {4 * std::bit_ceil(parts), 4 * std::bit_ceil(parts)};
  Extent whole{0, 4};
  for (uint32_t i = 0; i < parts; ++i) {
    const Extent part = extent_of(values_.part_type(type, i));
    whole = {padded(whole.bytes, part.alignment) + part.bytes,
             std::max(whole.alignment, part.alignment)};
  }
  return {padded(whole.bytes, whole.alignment), whole.alignment};
}

void Memory::add_variable(const Instruction& variable) {
  const std::string name = concat("s", names_.size());
  if (variable.operands.size() > 1) refuse("a variable with an initializer");
  switch (variable.operands[0]) {
    case spv::StorageClassWorkgroup: {
      const uint32_t type = pointee(variable.id);
      const SharedMember member{
          concat(name, ":", values_.type(type, atomic_variables_.contains(variable.id))),
          extent_of(type)};
      shared_.insert(std::ranges::find_if(shared_,
                                          [&](const SharedMember& other) {
                                            return other.extent.alignment < member.extent.alignment;
                                          }),
                     member);
      names_[variable.id] = "w." + name;
      break;
    }
    case spv::StorageClassFunction:
    case spv::StorageClassPrivate:
      values_.declare(
          name, concat("var<private> ", name, ":", values_.type(pointee(variable.id)), ";\n"));
      names_[variable.id] = name;
      break;
    case spv::StorageClassInput:
    case spv::StorageClassPushConstant:
    case spv::StorageClassStorageBuffer: break;
    case spv::StorageClassUniformConstant: refuse("images");
    default: refuse(concat("a variable of storage class ", variable.operands[0]));
  }
}

void Memory::add_shared_words(const std::string& name, uint32_t words) {
  shared_.push_back({concat(name, ":array<u32,", words, ">"), {4 * words, 4}});
}

std::string Memory::builtin(uint32_t number) {
  const auto parameter = [&](const char* wgsl_name, const char* name, const char* type) {
    parameters_.insert(concat("@builtin(", wgsl_name, ") ", name, ":", type));
    return name;
  };
  switch (number) {
    case spv::BuiltInLocalInvocationIndex: return parameter("local_invocation_index", "own", "u32");
    case spv::BuiltInLocalInvocationId: return parameter("local_invocation_id", "local", "vec3u");
    case spv::BuiltInGlobalInvocationId:
      return parameter("global_invocation_id", "global", "vec3u");
    case spv::BuiltInWorkgroupId: return parameter("workgroup_id", "group", "vec3u");
    case spv::BuiltInNumWorkgroups: return parameter("num_workgroups", "groups", "vec3u");
    case spv::BuiltInSubgroupLocalInvocationId:
      return parameter("subgroup_invocation_id", "lane", "u32");
    case spv::BuiltInSubgroupSize: return parameter("subgroup_size", "lanes", "u32");
    case spv::BuiltInSubgroupId: return parameter("subgroup_id", "subgroup", "u32");
    case spv::BuiltInNumSubgroups: return parameter("num_subgroups", "subgroups", "u32");
    default: refuse(concat("SPIR-V built-in ", number));
  }
}

uint32_t Memory::offset_of_part(uint32_t type, uint32_t index) const {
  if (module_[type].opcode == spv::OpTypeStruct) return offsets_.at({type, index});
  return index * (module_[type].opcode == spv::OpTypeArray ? strides_.at(type) : 4);
}

std::string Memory::pushed(uint32_t type, uint32_t offset) {
  const std::string name = values_.type(type);
  const std::string quad = concat("p[", offset / 16, "].");
  const std::string_view components = std::string_view("xyzw").substr(offset / 4 % 4);
  if (name == "u32") return concat(quad, components[0]);
  const uint32_t count = values_.part_count(type);
  if (module_[type].opcode == spv::OpTypeVector) return concat(quad, components.substr(0, count));
  std::vector<std::string> parts(count);
  for (uint32_t i = 0; i < count; ++i) {
    parts[i] = pushed(values_.part_type(type, i), offset + offset_of_part(type, i));
  }
  return concat(name, "(", join(parts, ","), ")");
}

Code Memory::load_pushed(const Pointer& pointer) {
  uint32_t type = pointee(pointer.variable), offset = 0;
  std::span<const uint32_t> indices = pointer.indices;
  for (; !indices.empty() && values_.is_literal(indices[0]); indices = indices.subspan(1)) {
    const uint32_t index = std::min(module_.constant(indices[0]), values_.part_count(type) - 1);
    offset += offset_of_part(type, index);
    type = values_.part_type(type, index);
  }
  return {pushed(type, offset) + path(type, indices)};
}

std::string Memory::path(uint32_t type, std::span<const uint32_t> indices) {
  std::string text;
  for (const uint32_t index : indices) {
    const uint32_t number = module_[index].opcode == spv::OpConstant ? module_.constant(index) : 0;
    text += values_.is_literal(index) ? values_.part_suffix(type, number)
                                      : concat("[", mention(index), "]");
    type = values_.part_type(type, number);
  }
  return text;
}

// One word, or a whole value that is not atomic.
std::string Memory::on_place(spv::Op opcode, const std::string& place, bool atomic,
                             const std::string& operand) {
  if (!atomic) return is_load(opcode) ? place : concat(place, "=", operand);
  return concat("atomic", verb_of(opcode), "(&", place, is_load(opcode) ? "" : "," + operand, ")");
}

// The statements of a helper for one slot. `i` is the first word's index, and `v` the operand.
std::string Memory::on_slot(spv::Op opcode, uint32_t slot, uint32_t words) const {
  std::vector<std::string> each(words);
  for (uint32_t word = 0; word < words; ++word) {
    each[word] =
        on_place(opcode, concat("b", slot, "[i", word > 0 ? concat("+", word, "u") : "", "]"),
                 atomic_slots_ >> slot & 1, words > 1 ? concat("v.", "xyzw"[word]) : "v");
  }
  if (is_store(opcode)) return join(each, ";") + ";";
  return words > 1 ? concat("v=vec", words, "u(", join(each, ","), ");")
                   : concat("v=", each[0], ";");
}

std::string Memory::on_slots(spv::Op opcode, const Pointer& pointer, const std::string& operand) {
  // The indices are the slot, 0, the element, and perhaps a component of that.
  const uint32_t block = values_.part_type(pointee(pointer.variable), 0);
  const uint32_t element = values_.part_type(values_.part_type(block, 0), 0);
  const uint32_t stride = extent_of(element).bytes / 4, mask = pointer.slot_mask;
  const bool whole = pointer.indices.size() == 3;
  const uint32_t words = whole ? stride : 1;
  std::string index = values_(pointer.indices[2]);
  if (stride > 1) {
    index = concat(values_.at_run_time(pointer.indices[2]), "*", stride, "u",
                   whole ? "" : "+" + values_(pointer.indices[3]));
  }
  const bool branches = !std::has_single_bit(mask);
  if (!branches && words == 1) {
    return on_place(opcode, concat("b", std::countr_zero(mask), "[", index, "]"),
                    (atomic_slots_ & mask) != 0, operand);
  }

  std::string name = concat(verb_of(opcode), words, "_", mask);
  name[0] = static_cast<char>(name[0] - 'A' + 'a');
  const std::string type = words > 1 ? concat("vec", words, "u") : "u32";
  std::string text = concat("fn ", name, branches ? "(s:u32," : "(", "i:u32");
  if (is_store(opcode)) {
    text += concat(",v:", type, "){\n");
  } else {
    text += is_load(opcode) ? concat(")->", type, "{\nvar v:", type, ";\n")
                            : ",x:u32)->u32{\nvar v=x;\n";
  }
  for (uint32_t left = mask; left != 0; left &= left - 1) {
    const uint32_t slot = std::countr_zero(left);
    const std::string body = on_slot(opcode, slot, words);
    // No `else`, for SwiftShader's sake; see add_choice().
    text += branches ? concat("if s==", slot, "u{", body, "}\n") : body + "\n";
  }
  values_.declare(name, concat(text, is_store(opcode) ? "" : "return v;\n", "}\n"));
  return concat(name, "(", branches ? values_(pointer.indices[0]) + "," : "", index,
                is_load(opcode) ? "" : "," + operand, ")");
}

// WGSL's may fail although the word held what was expected, so it is tried again.
std::string Memory::compare_exchange(const Instruction& instruction, const Pointer& pointer) {
  if (pointer.indices.size() > 1) refuse("a compare-exchange in an array of arrays");
  const std::string& variable = names_.at(pointer.variable);
  const std::string name = "exchange_" + variable.substr(2);
  values_.declare(
      name, concat("fn ", name, "(i:u32,expected:u32,v:u32)->u32{\nvar held=expected;\nloop{\n",
                   "let r=atomicCompareExchangeWeak(&", variable,
                   pointer.indices.empty() ? "" : "[i]", ",expected,v);\nheld=r.old_value;\n",
                   "if r.exchanged|(held!=expected){break;}\n}\nreturn held;\n}\n"));
  return concat(name, "(", pointer.indices.empty() ? "0u" : values_(pointer.indices[0]), ",",
                values_(instruction.operands[5]), ",", values_(instruction.operands[4]), ")");
}

Code Memory::access(const Instruction& instruction, uint32_t within) {
  const spv::Op opcode = instruction.opcode;
  Pointer pointer = follow(instruction.operands[0]);
  pointer.slot_mask &= within;
  const uint32_t storage = module_.storage_class(pointer.variable);
  if (storage == spv::StorageClassPushConstant) return load_pushed(pointer);
  if (storage == spv::StorageClassInput) {
    const uint32_t number = builtin_of_.at(pointer.variable);
    const bool uniform = number == spv::BuiltInWorkgroupId || number == spv::BuiltInNumWorkgroups;
    return {builtin(number) + path(pointee(pointer.variable), pointer.indices),
            uniform ? Effect::kNone : Effect::kVaries};
  }

  const Effect effect = is_load(opcode) ? Effect::kVaries : Effect::kWrites;
  const std::string operand =
      is_load(opcode) ? "" : values_(instruction.operands[opcode == spv::OpStore ? 1 : 3]);
  if (storage == spv::StorageClassStorageBuffer)
    return {on_slots(opcode, pointer, operand), effect};
  if (opcode == spv::OpAtomicCompareExchange)
    return {compare_exchange(instruction, pointer), effect};
  const bool atomic = atomic_variables_.contains(pointer.variable);
  if (atomic && module_[pointee(instruction.operands[0])].opcode != spv::OpTypeInt) {
    refuse("a copy of a whole array that is touched atomically");
  }
  const std::string place =
      names_.at(pointer.variable) + path(pointee(pointer.variable), pointer.indices);
  return {on_place(opcode, place, atomic, operand), effect};
}

uint32_t Memory::shared_bytes() const {
  uint32_t bytes = 0;
  for (const SharedMember& member : shared_) bytes += member.extent.bytes;
  return padded(bytes, 16);
}

std::string Memory::declarations() const {
  std::string text = "@group(0) @binding(0) var<uniform> p:array<vec4u,8>;\n";
  uint32_t slots = 0;
  for (const uint32_t mask : masks_.of_push_word) slots |= mask;
  for (; slots != 0; slots &= slots - 1) {
    const int slot = std::countr_zero(slots);
    text += concat("@group(0) @binding(", 1 + slot, ") var<storage,read_write> b", slot, ":array<",
                   atomic_slots_ >> slot & 1 ? "atomic<u32>" : "u32", ">;\n");
  }
  if (shared_.empty()) return text;
  text += "struct shared_memory{\n";
  for (const SharedMember& member : shared_) text += member.declaration + ",\n";
  return text + "}\nvar<workgroup> w:shared_memory;\n";
}

std::string Memory::parameters() const { return join(parameters_, ","); }

}  // namespace hotsort::gen::wgsl
