// The device-wide prefix sum that scan, select and unique are made of. By rising count it is:
//
//   one dispatch      in which each tile sums the input before it for itself
//   reduce and apply  over chunks of tiles
//   one pass          with decoupled look-back, where the device has forward progress
#pragma once

#include <optional>

#include "gen/target.h"

namespace hotsort::gen {

struct PrefixSumShape {
  uint32_t invocations;
  uint32_t rows;
  uint32_t workgroups_per_multiprocessor;

  uint64_t elements() const { return uint64_t{invocations} * rows; }
};

struct PrefixSumSettings {
  struct LookBack {
    uint64_t above;
    PrefixSumShape shape;
    uint32_t window;
    uint32_t patience;
    uint32_t hold_back;
  };

  uint32_t one_dispatch_tiles;
  PrefixSumShape chunks;
  std::optional<LookBack> look_back;
};

// From one width's part of a config section. An invocation holds `words` registers for each of its
// rows, whose number is rounded up to a multiple of `row_multiple`.
PrefixSumSettings read_prefix_sum_settings(const Target& target, const Setting& section,
                                           uint32_t words, uint32_t row_multiple = 1);

// What is summed, and what becomes of the sums. templates/scan/operation.glsl says what its
// template defines.
struct SummedOperation {
  std::string name;  // Its template is scan/NAME.glsl.
  Macros macros;
  Arguments arguments;
  Value has_output;  // Even with a count of 0, besides the total and its grid.
  Value in_place = 0;
};

void plan_prefix_sum(const Target& target, PlanBuilder& plan, const PrefixSumSettings& settings,
                     const SummedOperation& operation);

// For kernels that do not follow the target's element, which other targets can then share.
Macros element_macros(ElementWidth element);

}  // namespace hotsort::gen
