// What a kernel needs, read from its SPIR-V and not from what anyone meant.
#pragma once

#include <string>
#include <vector>

#include "gen/compile/compiler.h"

namespace hotsort::gen {

struct PushMember {
  std::string name;
  uint32_t offset;
  uint32_t bytes;
};

struct Reflection {
  uint32_t invocations = 0;
  uint32_t shared_bytes = 0;
  uint32_t features = 0;             // format::Feature bits
  uint32_t subgroup_operations = 0;  // VkSubgroupFeatureFlags
  std::vector<PushMember> push;

  uint32_t push_bytes() const { return push.empty() ? 0 : push.back().offset + push.back().bytes; }
};

// Refuses a capability that a bundle cannot state, and a local array with a run-time index.
Reflection reflect(const Spirv& spirv);

}  // namespace hotsort::gen
