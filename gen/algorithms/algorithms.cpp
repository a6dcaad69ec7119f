#include "gen/algorithms/algorithms.h"

namespace hotsort::gen {

std::span<const SortAlgorithm* const> sort_algorithms() {
  static constexpr const SortAlgorithm* kAll[] = {&kBitonicSort, &kRadixSort};
  return kAll;
}

}  // namespace hotsort::gen
