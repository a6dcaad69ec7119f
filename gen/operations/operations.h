// The operations that a target can hold. Each adds its plans to the target, its default first.
#pragma once

#include <string>
#include <vector>

#include "gen/target.h"

namespace hotsort::gen {

void plan_self_test(Target& target);
void plan_sort(Target& target);
void plan_segmented_sort(Target& target);
void plan_run_table(Target& target);
void plan_top_k(Target& target);
void plan_top_k_images(Target& target);
void plan_jobs(Target& target);
void plan_scan(Target& target);
void plan_select(Target& target);
void plan_gather(Target& target);
void plan_unique(Target& target);

// The self-test, and the operations that `names` lists, as in `hotsort-gen --ops`.
void plan_operations(Target& target, const std::vector<std::string>& names);

}  // namespace hotsort::gen
