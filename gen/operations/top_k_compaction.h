// Top-k for any k, by rising index: a radix select of each row's kth best key, and a compaction.
#pragma once

#include "gen/operations/top_k_request.h"
#include "gen/sort/request.h"

namespace hotsort::gen {

// With `to_results` it writes the caller's buffers, as far as the quad in which a row ends.
// Otherwise `winners` gets request.filled mapped keys of each row, with their indices. What it
// takes from `scratch` is free again after its last step.
void plan_compaction(const TopKRequest& request, const Value& to_results, const Elements& winners,
                     Scratch& scratch);

}  // namespace hotsort::gen
