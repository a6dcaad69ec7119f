#include "gen/operations/operations.h"

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

struct Planner {
  format::Operation operation;
  void (*plan)(Target&);
};

constexpr Planner kPlanners[] = {
    {format::Operation::kSort, plan_sort},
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
    if (std::count(names.begin(), names.end(), format::name_of(planner.operation)) > 0) {
      planner.plan(target);
    }
  }
}

}  // namespace hotsort::gen
