// The flat sort: the plan "auto", and one that forces each family of algorithms.
#include <algorithm>

#include "gen/operations/operations.h"
#include "gen/sort/bands.h"
#include "gen/sort/bitonic.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

void add_sort_plan(Target& target, const std::string& name, const std::vector<Band>& bands) {
  PlanBuilder& plan = target.add_plan(format::Operation::kSort, name, target.element.max_count());
  const BlockShape slab = largest_block(target);
  // The npm package has no slab order, and so is spared its kernels.
  const Value slab_order = plan.input(format::Input::kSlabOrder, !target.device().webgpu);
  const SortRequest request =
      read_sort_request(plan, target.element, select(slab_order, slab.slab_keys(), 1));
  plan.set_property(format::Property::kSlabLanes, slab.lanes);
  plan.set_property(format::Property::kSlabRows, slab.rows);
  if (std::ranges::count(bands, &kBitonicSort, &Band::algorithm) > 0) {
    plan.set_property(format::Property::kBlockCount, stable_block_keys(target));
  }

  Scratch scratch = plan.scratch();
  plan_bands(target, plan, request, scratch, bands);
  plan.set_scratch_bytes(scratch.bytes());
  plan.refuse_when(
      request.no_scratch && scratch.bytes(),
      concat("The request forbids scratch, but the ", bands.back().algorithm->family,
             " sort needs some; the bitonic sort does not (hotsort-gen --algorithms=bitonic)."));
  plan.when(slab_order && request.count, [&] {
    plan.barrier();
    plan_slab_order(target, plan, request);
  });
}

}  // namespace

void plan_sort(Target& target) {
  add_sort_plan(target, "auto", auto_bands(target));
  // A page downloads every kernel of its bundle.
  if (target.device().webgpu && target.algorithms.empty()) return;
  if (std::ranges::count(target.algorithms, "auto") > 0) return;
  for (const std::string& family : included_families(target)) {
    add_sort_plan(target, family, family_bands(family));
  }
}

}  // namespace hotsort::gen
