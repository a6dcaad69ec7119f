#include "tools/harness/config_fit.h"

#include <algorithm>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "runtime/core/selection.h"

namespace hotsort::tools {
namespace {

ConfigFit fit(const gen::Config& config, const runtime::Abilities& device) {
  format::Target target;
  target.vendor_id = config.vendor_id;
  target.device_ids = {config.device_ids.data(), config.device_ids.size()};
  target.requirements = stated_requirements(config);
  target.requirements.features &= ~format::kBufferDeviceAddress;  // Bindings can take its place.
  runtime::Sentence why;
  device.meets(target.requirements, why);
  return {config, why.text(), runtime::closeness(target, device)};
}

}  // namespace

format::Requirements stated_requirements(const gen::Config& config) {
  constexpr uint32_t kOperations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                   VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
                                   VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
  const gen::DeviceLimits& limits = config.device;
  return {limits.emulated ? 0 : limits.lanes, limits.emulated ? 0 : kOperations,
          format::kBufferDeviceAddress | (limits.int64 ? format::kShaderInt64 : 0U),
          limits.max_invocations, limits.shared_bytes};
}

std::vector<ConfigFit> rank_shipped_configs(const runtime::Abilities& device) {
  std::vector<ConfigFit> fits;
  for (const std::string& name : gen::shipped_config_names()) {
    fits.push_back(fit(gen::load_config(name), device));
  }
  std::stable_sort(fits.begin(), fits.end(), [](const ConfigFit& a, const ConfigFit& b) {
    return std::pair(a.refusal.empty(), a.closeness) > std::pair(b.refusal.empty(), b.closeness);
  });
  return fits;
}

gen::Config best_shipped_config(const runtime::Abilities& device) {
  const ConfigFit best = rank_shipped_configs(device).front();
  if (!best.refusal.empty()) {
    throw Error("No shipped config fits the device: ", best.config.name, " ", best.refusal, ".");
  }
  return best.config;
}

}  // namespace hotsort::tools
