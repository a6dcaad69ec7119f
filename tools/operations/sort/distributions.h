// Synthetic keys. Each is a pure function of its index, so that any number of threads, and the CUB
// comparison, make the same array.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hotsort::tools {

struct KeyPlace {
  uint64_t index;
  uint64_t count;
  uint32_t bits;  // Of a key: 32 or 64.
  uint64_t seed = 0;
};

struct Distribution {
  const char* name;
  // The key's raw bits, of which the low `place.bits` count.
  uint64_t (*key)(const KeyPlace& place);
  // How many low bits its keys use, which is the range that an app would sort. 0 means all.
  uint32_t used_bits = 0;
};

std::span<const Distribution> distributions();
const Distribution& find_distribution(std::string_view name);

}  // namespace hotsort::tools
