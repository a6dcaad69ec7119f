// What other planners take from the bitonic sort.
#pragma once

#include "gen/sort/block_shape.h"
#include "gen/sort/request.h"

namespace hotsort::gen {

// The block of the largest counts. Its slab is the one that slab order means.
BlockShape largest_block(const Target& target);

// The most elements that one workgroup sorts in any order that a request can ask for.
uint32_t stable_block_keys(const Target& target);

// Rearranges the request's sorted outputs into slab order, in place.
void plan_slab_order(const Target& target, PlanBuilder& plan, const SortRequest& request);

}  // namespace hotsort::gen
