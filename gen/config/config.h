// What every config states: its name, the devices that it is for, and their limits. Each algorithm
// reads its own section of `root`, and has defaults for whatever is left out.
#pragma once

#include <string>
#include <vector>

#include "gen/config/setting.h"

namespace hotsort::gen {

struct ConfigText;

struct DeviceLimits {
  uint32_t lanes = 0;
  bool emulated = false;  // Subgroups of `lanes` are acted out through shared memory.
  uint32_t max_invocations = 0;
  uint32_t shared_bytes = 0;
  bool int64 = false;
  bool forward_progress = false;  // A begun workgroup keeps running while others wait for it.
  uint32_t multiprocessors = 0;   // Planners call multiprocessors(), which falls back on this.
  uint64_t loop_iterations =
      0;  // After so many in all, the driver may leave an invocation's loops.
  bool outlasts_lavapipe = false;  // Nothing but that limit keeps lavapipe from running the target.
  bool webgpu = false;             // Kernels are WGSL, with bindings.
};

struct Config {
  std::string name;
  uint32_t vendor_id = 0;
  std::vector<uint32_t> device_ids;  // Ranges, as first and last.
  DeviceLimits device;
  Setting root;
  std::vector<std::string> files;  // Those on disk that it was read from.
};

Config load_config(const std::string& path_or_name);
Config load_config(const ConfigText& source);
// Among these, `all` stands for every shipped config whose name no other has. Those come last, so
// that the app's own win a tie.
std::vector<Config> load_configs(const std::vector<std::string>& paths_or_names);
// The same config, with defaults in the place of a misfit.
Config without(const Config& config, const InheritedMisfit& misfit);
// For a config that is in no file. It may extend a shipped one.
Config config_from_text(const std::string& json);

}  // namespace hotsort::gen
