// From a request to steps: the two calls that every operation's functions come down to.
#pragma once

#include "runtime/core/call.h"

namespace hotsort::runtime {

HotSortResult scratch_bytes(const Sorter* sorter, const Translator& translator, const void* problem,
                            VkDeviceSize* bytes);

// Checks `problems`, an array of structs that begin with their size. Only if all pass does it give
// their steps to `backend`, `rounds` times over.
HotSortResult give_steps(const Sorter& sorter, const Translator& translator, const Backend& backend,
                         uint32_t problem_count, const void* problems, uint32_t rounds = 1);

}  // namespace hotsort::runtime
