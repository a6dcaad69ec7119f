// Types, constants and arithmetic in WGSL. Every integer is a u32, and signed operations convert.
#pragma once

#include <map>
#include <span>

#include "gen/compile/module.h"
#include "gen/wgsl/code.h"

namespace hotsort::gen::wgsl {

// Throws the error for something that has no translation.
[[noreturn]] void refuse(const std::string& what);

class Values {
 public:
  explicit Values(const Module& module) : module_(module) {}

  std::string type(uint32_t id, bool atomic = false);
  // Of a composite type.
  uint32_t part_count(uint32_t type) const;
  uint32_t part_type(uint32_t type, uint32_t index) const;
  std::string part_suffix(uint32_t type, uint32_t index) const;  // Such as ".y" or "[3]".

  // A literal, or else a mention.
  std::string operator()(uint32_t id);
  bool is_literal(uint32_t id) const;
  // WGSL refuses a constant expression that overflows, divides by zero or indexes out of range,
  // even in a branch that never runs. So this gives a literal as one that is not constant, by
  // adding `z`.
  std::string at_run_time(uint32_t id);

  // For an instruction that touches no memory.
  Code compute(const Instruction& instruction);

  // Adds a structure or a function to the module, once.
  void declare(const std::string& name, const std::string& text) { declared_.emplace(name, text); }
  std::string declarations() const;
  bool needs_zero() const { return needs_zero_; }

 private:
  std::vector<uint32_t> literal_words(uint32_t id) const;
  std::string fill(std::string_view pattern, uint32_t result_type, std::span<const uint32_t> inputs,
                   uint32_t hidden_inputs = 0);
  uint32_t inputs_to_hide(const Instruction& instruction) const;
  std::string insert(const std::string& whole, uint32_t whole_type, std::span<const uint32_t> path,
                     const std::string& part);
  std::string shuffle(const Instruction& instruction);
  std::string arithmetic(const Instruction& instruction);

  const Module& module_;
  std::map<std::string, std::string> declared_;
  std::map<uint32_t, std::string> struct_names_;
  bool needs_zero_ = false;
};

}  // namespace hotsort::gen::wgsl
