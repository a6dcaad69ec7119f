#pragma once

#include "runtime/vulkan/call.h"

namespace hotsort::runtime {

// Translates a HotSortSort, for the flat sort and for operations that build on it.
HotSortResult translate_sort(const HotSortSorter& sorter, const Reporter& reporter,
                             const void* problem, Call& call);

}  // namespace hotsort::runtime
