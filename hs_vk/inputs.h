// What hs_vk_sort tells its plan, besides the count and whether it wants slab order.
#pragma once

#include "runtime/format/inputs.h"

namespace hotsort::first {

// The output is one row, with padding up to this stride.
constexpr format::Input kPaddedCount = format::Input::kRowStride;

}  // namespace hotsort::first
