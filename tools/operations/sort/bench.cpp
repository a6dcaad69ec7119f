#include <algorithm>

#include "gen/support/error.h"
#include "gen/support/paths.h"
#include "tools/harness/bench.h"
#include "tools/harness/npy.h"
#include "tools/operations/sort/distributions.h"
#include "tools/operations/sort/sort_load.h"

namespace hotsort::tools {
namespace {

constexpr format::Operation kSort = format::Operation::kSort;

// Powers of four, as far as an eighth of the device's memory goes.
std::vector<uint64_t> usual_sizes(const Gpu& gpu, const ElementType& type) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(gpu.physical_device(), &memory);
  const uint64_t fitting = memory.memoryHeaps[0].size / 8 / (type.key_bytes() + type.value_bytes);
  std::vector<uint64_t> sizes;
  for (uint64_t size = 1 << 10;
       size <= std::min<uint64_t>(fitting, gpu.is_software() ? 1 << 20 : 1 << 28); size *= 4) {
    sizes.push_back(size);
  }
  return sizes;
}

void time_all(Bench& bench, const std::vector<Contender>& contenders, const std::string& case_name,
              const HotSortSort& request, uint64_t size, const SortLoad::KeyAt& key_at) {
  const BenchFilters& filters = bench.filters();
  SortLoad load(bench.gpu(), contenders.front().sorter.spec.type, request, size, key_at,
                filters.capacity, filters.arrays);
  for (const Contender& contender : contenders) {
    const Work call = load.prepare(contender.sorter);
    bench.measure({contender.label, case_name, size * filters.arrays, 0, load.scratch_bytes()},
                  call, [&] { load.verify(); });
  }
}

void time_file(Bench& bench) {
  const std::string& path = bench.filters().keys_file;
  const NpyArray file = read_npy(path);
  const Column& keys = file.elements;
  if (keys.size() == 0) throw Error(path, " holds no keys.");
  const std::string key_name = key_type_of(path, file).name;
  for (const ElementType& type : bench.types(kSort, {key_name + "+u32"})) {
    if (type.key_bytes() != keys.width)
      throw Error(path, " holds ", key_name, ", not ", type.key->name, ".");
    time_all(bench, bench.contenders(type, kSort),
             type.name() + "/" + as_text(as_path(path).stem()), bench.filters().request,
             keys.size(), [&](uint64_t index) { return keys[index % keys.size()]; });
  }
}

void time_distribution(Bench& bench, const std::vector<Contender>& contenders,
                       const Distribution& distribution) {
  const BenchFilters& filters = bench.filters();
  const ElementType type = contenders.front().sorter.spec.type;
  const HotSortSort request = request_for(distribution, type, filters.request);
  const bool plain = &distribution == &distributions().front();
  const std::string case_name = plain ? type.name() : type.name() + "/" + distribution.name;
  for (const uint64_t size :
       filters.sizes.empty() ? usual_sizes(bench.gpu(), type) : filters.sizes) {
    time_all(bench, contenders, case_name, request, size, [&](uint64_t index) {
      return distribution.key({index, size * filters.arrays, type.key->bits});
    });
  }
}

void run(Bench& bench) {
  if (!bench.filters().keys_file.empty()) return time_file(bench);
  std::vector<Distribution const*> chosen;
  for (const std::string& name : bench.filters().distributions) {
    for (const Distribution& one :
         name == "all" ? distributions() : std::span(&find_distribution(name), 1)) {
      chosen.push_back(&one);
    }
  }
  if (chosen.empty()) chosen = {&distributions().front()};
  for (const ElementType& type : bench.types(kSort, {"u32", "u64", "u32+u32", "u64+u32"})) {
    const std::vector<Contender> contenders = bench.contenders(type, kSort);
    for (const Distribution* distribution : chosen)
      time_distribution(bench, contenders, *distribution);
  }
}

const bool registered = register_bench(kSort, run);

}  // namespace
}  // namespace hotsort::tools
