#include "tools/operations/sort/suites.h"

namespace hotsort::tools {
namespace {

constexpr format::Operation kSort = format::Operation::kSort;

void run(Bench& bench) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(bench.gpu().physical_device(), &memory);
  const std::vector<NamedLoad> loads = chosen_sorts(
      bench.filters(), [&](const auto& usual) { return bench.types(kSort, usual); },
      bench.gpu().is_software() ? 1 << 20 : 1 << 28, memory.memoryHeaps[0].size / 8);
  std::map<std::string, std::vector<Contender>> by_type;
  for (const auto& [name, load] : loads) {
    std::vector<Contender>& contenders = by_type[load.type.name()];
    if (contenders.empty()) contenders = bench.contenders(load.type, kSort);
    bench.time(contenders, name, load.total(), load, load.in_place || bench.filters().refill);
  }
}

const bool registered = register_bench(kSort, run);

}  // namespace
}  // namespace hotsort::tools
