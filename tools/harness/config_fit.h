// Ranks the shipped configs for a device before anything is generated, by the runtime's own rules.
#pragma once

#include "gen/config/config.h"
#include "runtime/core/abilities.h"

namespace hotsort::tools {

struct ConfigFit {
  gen::Config config;
  std::string refusal;  // Empty if the device meets the limits that the config states.
  uint32_t closeness = 0;
};

// The most that any target of the config can need.
format::Requirements stated_requirements(const gen::Config& config);

// Those that fit come first, the best at the front.
std::vector<ConfigFit> rank_shipped_configs(const runtime::Abilities& device);

// Throws if none fits.
gen::Config best_shipped_config(const runtime::Abilities& device);

}  // namespace hotsort::tools
