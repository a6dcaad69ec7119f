// SPIR-V as a list of instructions, for the passes that are ours.
#pragma once

#include <map>
#include <spirv/unified1/spirv.hpp>

#include "gen/compile/compiler.h"

namespace hotsort::gen {

struct Instruction {
  spv::Op opcode = spv::OpNop;
  uint32_t type = 0;  // 0 if it has none, as is `id`.
  uint32_t id = 0;
  std::vector<uint32_t> operands;
};

class Module {
 public:
  // It must be valid.
  explicit Module(const Spirv& spirv);

  const std::vector<Instruction>& instructions() const { return instructions_; }
  uint32_t id_bound() const { return static_cast<uint32_t>(places_.size()); }
  // The instruction that defines `id`.
  const Instruction& operator[](uint32_t id) const { return instructions_[places_.at(id)]; }
  // The low word of an OpConstant. Throws at anything else.
  uint32_t constant(uint32_t id) const;
  // Of a variable; 0 for other ids too.
  uint32_t storage_class(uint32_t id) const;
  // A module with our header, and those instructions.
  Spirv assemble(const std::vector<Instruction>& instructions, uint32_t id_bound) const;

 private:
  Spirv header_;
  std::vector<Instruction> instructions_;
  std::vector<uint32_t> places_;
};

}  // namespace hotsort::gen
