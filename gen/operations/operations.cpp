#include "gen/operations/operations.h"

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

struct Planner {
  format::Operation operation;
  void (*plan)(Target&);
  uint32_t least_key_bits = 32;
};

constexpr Planner kPlanners[] = {
    {format::Operation::kSort, plan_sort, 16},
    {format::Operation::kSegmentedSort, plan_segmented_sort, 16},
    {format::Operation::kRunTable, plan_run_table},
    {format::Operation::kTopK, plan_top_k, 16},
    {format::Operation::kTopKImages, plan_top_k_images, 16},
    {format::Operation::kJobs, plan_jobs},
    {format::Operation::kScan, plan_scan, 16},
    {format::Operation::kSelect, plan_select},
    {format::Operation::kGather, plan_gather, 16},
    {format::Operation::kUnique, plan_unique},
};

}  // namespace

void plan_operations(Target& target, const std::vector<std::string>& names) {
  std::vector<std::string> known;
  for (const Planner& planner : kPlanners) known.emplace_back(format::name_of(planner.operation));
  for (const std::string& name : names) {
    if (std::count(known.begin(), known.end(), name) > 0) continue;
    throw Error("The operation \"", name, "\" is not one of ", join(known), ".");
  }
  plan_self_test(target);
  for (const Planner& planner : kPlanners) {
    const bool wanted =
        std::count(names.begin(), names.end(), format::name_of(planner.operation)) > 0;
    if (wanted && target.device().webgpu &&
        (planner.operation == format::Operation::kJobs ||
         planner.operation == format::Operation::kTopKImages)) {
      throw Error("The operation \"", format::name_of(planner.operation), "\" needs Vulkan, but ",
                  target.config.name, " is for WebGPU.");
    }
    if (wanted && target.binds() && planner.operation == format::Operation::kJobs) {
      throw Error("The job queue stores addresses, so it cannot go with bindings.");
    }
    if (wanted && target.element.key_bits >= planner.least_key_bits) planner.plan(target);
  }
  if (target.plans.size() == 1) throw Error("Only the sorts and top-k take 16-bit keys.");
}

}  // namespace hotsort::gen
