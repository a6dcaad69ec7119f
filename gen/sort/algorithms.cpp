#include "gen/sort/algorithms.h"

namespace hotsort::gen {

std::span<const SortAlgorithm* const> sort_algorithms() {
  static constexpr const SortAlgorithm* kAll[] = {&kBitonicSort, &kRadixSort, &kPartitionSort};
  return kAll;
}

}  // namespace hotsort::gen
