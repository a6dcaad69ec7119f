// Comparator networks. Every comparator leaves the smaller key at the lower index, so keys past the
// end of an array can act as +infinity and never be touched.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hotsort::gen {

struct Comparator {
  uint32_t low;
  uint32_t high;
};
using Network = std::vector<Comparator>;

// Sorts any `size` keys.
Network sort_network(uint32_t size);

// Sorts a bitonic sequence of any length.
Network merge_network(uint32_t size);

// Merges two sorted halves of an even `size`.
Network flip_network(uint32_t size);

// GLSL statements that run `network` on array[base], array[base + 1] and so on.
std::string network_statements(const Network& network, const std::string& array,
                               const std::string& base);

}  // namespace hotsort::gen
