#include "gen/sort/networks.h"

#include <bit>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// The keys first, first + stride, and so on.
struct Sequence {
  uint32_t first;
  uint32_t stride;
  uint32_t size;

  Sequence evens() const { return {first, stride * 2, (size + 1) / 2}; }
  Sequence odds() const { return {first + stride, stride * 2, size / 2}; }
  // Compares places i and i + 1, for every second i from `from`.
  void compare_neighbours(uint32_t from, Network& network) const {
    for (uint32_t i = from; i + 1 < size; i += 2) {
      network.push_back({first + i * stride, first + (i + 1) * stride});
    }
  }
};

// Every evenly strided subsequence of a bitonic sequence is bitonic. Once the evens and the odds
// are sorted, at most one pair of neighbours is out of order.
void merge_bitonic(Sequence keys, Network& network) {
  if (keys.size > 3) {
    merge_bitonic(keys.evens(), network);
    merge_bitonic(keys.odds(), network);
  }
  if (keys.size == 3) keys.compare_neighbours(0, network);
  if (keys.size % 2 == 1) keys.compare_neighbours(1, network);
  keys.compare_neighbours(0, network);
}

// Batcher's odd-even merge of two sorted halves, for a power of two.
void merge_odd_even(Sequence keys, Network& network) {
  if (keys.size > 2) {
    merge_odd_even(keys.evens(), network);
    merge_odd_even(keys.odds(), network);
  }
  keys.compare_neighbours(keys.size > 2 ? 1 : 0, network);
}

void sort_odd_even(uint32_t first, uint32_t size, Network& network) {
  if (size < 2) return;
  sort_odd_even(first, size / 2, network);
  sort_odd_even(first + size / 2, size / 2, network);
  merge_odd_even({first, 1, size}, network);
}

}  // namespace

Network sort_network(uint32_t size) {
  Network network;
  sort_odd_even(0, std::bit_ceil(size), network);
  std::erase_if(network, [&](Comparator comparator) { return comparator.high >= size; });
  return network;
}

Network merge_network(uint32_t size) {
  Network network;
  merge_bitonic({0, 1, size}, network);
  return network;
}

Network flip_network(uint32_t size) {
  const uint32_t half = size / 2;
  Network network;
  for (uint32_t i = 0; i < half; ++i) network.push_back({half - 1 - i, half + i});
  merge_bitonic({0, 1, half}, network);
  merge_bitonic({half, 1, half}, network);
  return network;
}

std::string network_statements(const Network& network, const std::string& array,
                               const std::string& base) {
  const std::string prefix = concat(array, "[", base, base.empty() ? "" : " + ");
  std::string statements;
  for (const Comparator comparator : network) {
    statements +=
        concat("\nCOMPARE_EXCHANGE(", prefix, comparator.low, "], ", prefix, comparator.high, "])");
  }
  return statements;
}

}  // namespace hotsort::gen
