#include "tools/operations/sort/suites.h"

#include "gen/support/paths.h"
#include "tools/harness/npy.h"

namespace hotsort::tools {
namespace {

SortLoad filtered_load(const BenchFilters& filters, const ElementType& type, uint64_t size,
                       ElementAt key_at) {
  return {type,           filters.request, size, std::move(key_at), filters.capacity,
          filters.arrays, filters.in_place};
}

std::vector<NamedLoad> file_sorts(const BenchFilters& filters, const TypeChoice& choose_types) {
  const std::string& path = filters.keys_file;
  const auto file = std::make_shared<const NpyArray>(read_npy(path));
  const uint64_t size = file->elements.size();
  if (size == 0) throw Error(path, " holds no keys.");
  std::vector<NamedLoad> loads;
  for (const ElementType& type : choose_types({concat(key_type_of(path, *file).name, "+u32")})) {
    if (type.key_bytes() != file->elements.width)
      throw Error(path, " holds ", file->type_name(), ", which is not as wide as ", type.key->name,
                  ".");
    loads.push_back({type.name() + "/" + as_text(as_path(path).stem()),
                     filtered_load(filters, type, size, [file, size](uint64_t index) {
                       return file->elements[index % size];
                     })});
  }
  return loads;
}

std::vector<const Distribution*> chosen_distributions(const BenchFilters& filters) {
  std::vector<const Distribution*> chosen;
  for (const std::string& name : filters.distributions) {
    for (const Distribution& one :
         name == "all" ? distributions() : std::span(&find_distribution(name), 1)) {
      chosen.push_back(&one);
    }
  }
  if (chosen.empty()) chosen = {&distributions().front()};
  return chosen;
}

}  // namespace

std::vector<NamedLoad> chosen_sorts(const BenchFilters& filters, const TypeChoice& choose_types,
                                    uint64_t max_count, uint64_t max_bytes) {
  if (filters.frames) return frame_sorts(filters);
  if (!filters.frame_keys.empty()) throw Error("--frame-keys goes with --suite=frames.");
  if (!filters.keys_file.empty()) return file_sorts(filters, choose_types);
  const std::vector<const Distribution*> chosen = chosen_distributions(filters);
  std::vector<NamedLoad> loads;
  for (const ElementType& type : choose_types({"u32", "u64", "u32+u32", "u64+u32"})) {
    std::vector<uint64_t> sizes = filters.sizes;
    const uint64_t most = std::min(max_count, max_bytes / (type.key_bytes() + type.value_bytes));
    for (uint64_t size = 1 << 10; filters.sizes.empty() && size <= most; size *= 4)
      sizes.push_back(size);
    for (const Distribution* keys : chosen) {
      const bool plain = keys == &distributions().front();
      for (const uint64_t size : sizes) {
        const auto key_at = [keys, count = size * filters.arrays, type](uint64_t index) {
          return keys->key({index, count, type.key->bits});
        };
        loads.push_back({plain ? type.name() : type.name() + "/" + keys->name,
                         filtered_load(filters, type, size, key_at)});
        loads.back().load.order = request_for(*keys, type, filters.request);
      }
    }
  }
  return loads;
}

}  // namespace hotsort::tools
