// What hs_vk_sort tells its plan, besides the count and whether it wants slab order.
#pragma once

#include "runtime/format/inputs.h"

namespace hotsort::first {

// The output is one row, with padding up to this stride.
constexpr format::Input kPaddedCount = format::Input::kRowStride;
// 1 if the input and the output are two buffers. Addresses are offsets in those, and cannot tell.
constexpr format::Input kTwoBuffers = format::Input::kRowCount;

}  // namespace hotsort::first
