// A kernel as nested statements, rebuilt from SPIR-V's structured blocks.
#pragma once

#include "gen/wgsl/memory.h"

namespace hotsort::gen::wgsl {

struct Statement;
using Body = std::vector<Statement>;

struct Statement {
  enum class Kind {
    kCompute,     // Runs `code`, which defines `value` unless that is 0.
    kAssign,      // Sets the variable `value`, on the way into a block that has a phi.
    kIf,          // `code` is the condition. It has two bodies.
    kSwitch,      // `code` is the selector. It has a body for each of `cases`.
    kLoop,        // It has one body, which ends in a kContinuing.
    kContinuing,  // It has one body, which may end in a kBreakIf.
    kBreakIf,
    kBreak,
    kContinue,
    kReturn,
  };

  Kind kind;
  Code code = {};
  uint32_t value = 0;
  std::string type = {};  // Of `value`.
  std::vector<Body> bodies = {};
  std::vector<std::string> cases = {};
  bool broadcast = false;  // The condition or selector must go through shared memory.
};

// Values keep their SPIR-V ids. Statements whose values nothing needs are left out.
Body build_tree(const Module& module, Values& values, Memory& memory);

}  // namespace hotsort::gen::wgsl
