// Top-k for any k. A compaction leaves the winners by rising index, which is the unsorted result. A
// stable sort of them alone makes the sorted one.
#pragma once

#include "gen/operations/top_k_request.h"

namespace hotsort::gen {

// Writes the quads of results that begin below the row length.
void plan_winners(const TopKRequest& request, Scratch& scratch);

}  // namespace hotsort::gen
