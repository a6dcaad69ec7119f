#include <iostream>

#include "gen/support/error.h"
#include "tools/cli/command.h"
#include "tools/harness/config_fit.h"
#include "tools/harness/table.h"

namespace hotsort::tools {
namespace {

void list_configs(const runtime::Abilities& device) {
  const std::vector<ConfigFit> fits = rank_shipped_configs(device);
  if (device.multiprocessors > 0) {
    std::cout << "   Multiprocessors: " << device.multiprocessors << ", from "
              << device.multiprocessors_source << "\n";
  } else if (fits.front().refusal.empty()) {
    std::cout << "   Multiprocessors: " << fits.front().config.device.multiprocessors
              << ", from the config, unless the app gives a number\n";
  }
  bool first = true;
  for (const ConfigFit& fit : fits) {
    const std::string verdict = !fit.refusal.empty() ? "does not fit: " + fit.refusal
                                : first              ? "chosen"
                                                     : "fits, but is a less close match";
    print_row({1, -20}, {"", fit.config.name, verdict});
    first = false;
  }
}

void run() {
  const Instance instance;
  for (size_t index = 0; index < instance.devices().size(); ++index) {
    const VkPhysicalDeviceProperties properties = instance.properties(index);
    std::cout << index << ": " << properties.deviceName
              << concat(std::hex, std::uppercase, " (vendor 0x", properties.vendorID, ", device 0x",
                        properties.deviceID, ")")
              << (index == instance.default_device() ? ", the default" : "") << std::endl;
    try {
      list_configs(instance.query(index).abilities);
    } catch (const Error& error) {
      std::cout << "   " << error.what() << std::endl;
    }
  }
}

Command command("devices", "List each device, the config it gets, and why the others do not fit",
                run);

}  // namespace
}  // namespace hotsort::tools
