// CUB's sorts behind a plain interface, so that nvcc compiles nothing else.
#pragma once

#include <cstdint>
#include <string>

#include "tools/harness/column.h"

namespace hotsort::comparison {

enum class CubSort : uint8_t { kRadix, kMerge };

struct CubCase {
  std::string key_type;  // u32, u64 or f32.
  tools::Column keys;
  tools::Column values;  // Of 4 bytes, or none.
  bool descending;
  // For the radix sort. The merge sort compares whole keys.
  uint32_t low_bit;
  uint32_t high_bit;
};

struct CubOutcome {
  double median_us;
  tools::Column keys;
  tools::Column values;
};

std::string cuda_device_name();

// Out of place and with the count on the host, by the method of `hotsort bench`. The calls are
// replayed from a graph, which is CUDA's match for a recorded command buffer.
CubOutcome time_cub(CubSort sort, const CubCase& job);

}  // namespace hotsort::comparison
