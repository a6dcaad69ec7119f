#include "gen/compile/module.h"

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr size_t kModuleHeaderWords = 5, kBoundWord = 3;

}  // namespace

Module::Module(const Spirv& spirv)
    : header_(spirv.begin(), spirv.begin() + kModuleHeaderWords), places_(spirv[kBoundWord]) {
  for (auto at = spirv.begin() + kModuleHeaderWords; at != spirv.end();) {
    const auto end = at + (*at >> spv::WordCountShift);
    Instruction next{static_cast<spv::Op>(*at++ & spv::OpCodeMask)};
    bool has_id = false, has_type = false;
    spv::HasResultAndType(next.opcode, &has_id, &has_type);
    if (has_type) next.type = *at++;
    if (has_id) places_.at(next.id = *at++) = static_cast<uint32_t>(instructions_.size());
    next.operands.assign(at, end);
    instructions_.push_back(std::move(next));
    at = end;
  }
}

uint32_t Module::constant(uint32_t id) const {
  if ((*this)[id].opcode != spv::OpConstant) throw Error("an index must be a constant");
  return (*this)[id].operands[0];
}

uint32_t Module::storage_class(uint32_t id) const {
  return (*this)[id].opcode == spv::OpVariable ? (*this)[id].operands[0] : 0;
}

Spirv Module::assemble(const std::vector<Instruction>& instructions, uint32_t id_bound) const {
  Spirv spirv = header_;
  spirv[kBoundWord] = id_bound;
  for (const auto& [opcode, type, id, operands] : instructions) {
    const size_t first = spirv.size();
    spirv.push_back(opcode);
    if (type != 0) spirv.push_back(type);
    if (id != 0) spirv.push_back(id);
    spirv.insert(spirv.end(), operands.begin(), operands.end());
    spirv[first] |= static_cast<uint32_t>(spirv.size() - first) << spv::WordCountShift;
  }
  return spirv;
}

}  // namespace hotsort::gen
