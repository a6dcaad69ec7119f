// A kernel's variables in WGSL, and the accesses to them.
//
//   p         the push words, in a uniform buffer at binding 0
//   b0, b1    the slots, from binding 1 on
//   w         all shared memory. WebGPU rounds each variable up to 16 bytes, so there is only one.
#pragma once

#include <set>

#include "gen/compile/slots.h"
#include "gen/wgsl/values.h"

namespace hotsort::gen::wgsl {

class Memory {
 public:
  Memory(const Module& module, const SlotMasks& masks, Values& values);

  static bool is_access(spv::Op opcode);
  // Of the slots that it may reach, only among those of `within`.
  Code access(const Instruction& instruction, uint32_t within = UINT32_MAX);
  const SlotMasks& masks() const { return masks_; }

  // Adds that many words to `w`, as an array.
  void add_shared_words(const std::string& name, uint32_t words);
  // Its name as a parameter of the entry point.
  std::string builtin(uint32_t number);

  uint32_t shared_bytes() const;  // As WebGPU counts them.
  std::string declarations() const;
  std::string parameters() const;

 private:
  struct Pointer {
    uint32_t variable;
    uint32_t slot_mask = 0;
    std::vector<uint32_t> indices;
  };
  struct Extent {
    uint32_t bytes, alignment;
  };
  struct SharedMember {
    std::string declaration;
    Extent extent;
  };

  Pointer follow(uint32_t pointer) const;
  uint32_t pointee(uint32_t pointer) const { return module_[module_[pointer].type].operands[1]; }
  Extent extent_of(uint32_t type) const;
  void add_variable(const Instruction& variable);
  uint32_t offset_of_part(uint32_t type, uint32_t index) const;
  std::string pushed(uint32_t type, uint32_t offset);
  Code load_pushed(const Pointer& pointer);
  std::string path(uint32_t type, std::span<const uint32_t> indices);
  static std::string on_place(spv::Op opcode, const std::string& place, bool atomic,
                              const std::string& operand);
  std::string on_slot(spv::Op opcode, uint32_t slot, uint32_t words) const;
  std::string on_slots(spv::Op opcode, const Pointer& pointer, const std::string& operand);
  std::string compare_exchange(const Instruction& instruction, const Pointer& pointer);

  const Module& module_;
  const SlotMasks& masks_;
  Values& values_;
  uint32_t atomic_slots_ = 0;
  std::set<uint32_t> atomic_variables_;
  std::map<uint32_t, uint32_t> builtin_of_, strides_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> offsets_;
  std::map<uint32_t, std::string> names_;
  std::vector<SharedMember> shared_;  // By falling alignment, which leaves no gaps.
  std::set<std::string> parameters_;
};

}  // namespace hotsort::gen::wgsl
