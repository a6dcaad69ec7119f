// A flat sort is a list of bands. A request goes to the first that holds its count, and whose
// algorithm serves it; the last takes all the rest.
#pragma once

#include "gen/sort/algorithms.h"

namespace hotsort::gen {

struct Band {
  const SortAlgorithm* algorithm;
  Range counts;
};

// The algorithms' own bands, then the config's, and if need be one that serves every request. Only
// the families that the target includes are among them.
std::vector<Band> auto_bands(const Target& target);
std::vector<Band> family_bands(const std::string& family);
// Those of `target.algorithms`, or else all. Throws at a name that is neither one nor "auto".
std::vector<std::string> included_families(const Target& target);

// This is how any planner sorts an array. It adds no barrier before its steps, or after them.
void plan_bands(const Target& target, PlanBuilder& plan, const SortRequest& request,
                Scratch& scratch, std::span<const Band> bands);

}  // namespace hotsort::gen
