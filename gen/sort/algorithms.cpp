#include "gen/sort/algorithms.h"

#include <algorithm>

namespace hotsort::gen {

std::span<const SortAlgorithm* const> sort_algorithms() {
  static constexpr const SortAlgorithm* kAll[] = {&kRankSort, &kBitonicSort, &kRadixSort,
                                                  &kSampleSort, &kPrefixSort};
  return kAll;
}

std::vector<std::string> sort_families() {
  std::vector<std::string> families;
  for (const SortAlgorithm* algorithm : sort_algorithms()) {
    if (algorithm->family == nullptr) continue;
    if (std::count(families.begin(), families.end(), algorithm->family) > 0) continue;
    families.emplace_back(algorithm->family);
  }
  return families;
}

}  // namespace hotsort::gen
