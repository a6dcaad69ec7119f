// How long an app waits for its sorter, on the host.
#pragma once

#include "tools/harness/sorter_source.h"

namespace hotsort::tools {

struct StartUp {
  std::string config_name;
  double pick_ms = 0;
  double empty_cache_ms = 0;  // These include a pick.
  double all_cores_ms = 0;    // With an empty cache too. The others take one thread.
  double saved_cache_ms = 0;
  size_t cache_bytes = 0;
  std::vector<std::pair<std::string, double>> kernel_ms;  // Of the empty cache's time.
};

// Each of the sorters gets a device of its own, so that the driver remembers little.
StartUp time_start_up(const std::function<std::unique_ptr<Gpu>()>& open_gpu,
                      const std::shared_ptr<const std::string>& bundle, SorterSpec spec);

}  // namespace hotsort::tools
