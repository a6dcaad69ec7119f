// The flat sort: a plan for each algorithm, and "auto", which gives each a band of counts.
#include <algorithm>

#include "gen/sort/algorithms.h"
#include "gen/sort/bitonic.h"
#include "gen/sort/rank.h"
#include "gen/operations/operations.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

struct Band {
  const SortAlgorithm* algorithm;
  uint64_t up_to;
};

std::vector<const SortAlgorithm*> included_algorithms(const Target& target) {
  const std::vector<std::string>& wanted = target.algorithms;
  std::vector<std::string> known;
  std::vector<const SortAlgorithm*> included;
  for (const SortAlgorithm* algorithm : sort_algorithms()) {
    known.emplace_back(algorithm->name);
    if (wanted.empty() || std::count(wanted.begin(), wanted.end(), algorithm->name) > 0) {
      included.push_back(algorithm);
    }
  }
  for (const std::string& name : wanted) {
    if (std::count(known.begin(), known.end(), name) > 0) continue;
    throw Error("The algorithm \"", name, "\" is not one of ", join(known), ".");
  }
  return included;
}

// The config's bands, between two of our own. The first lets the bitonic sort take requests that
// forbid scratch, and the last takes whatever no other band serves.
std::vector<Band> auto_bands(const Target& target,
                             const std::vector<const SortAlgorithm*>& included) {
  std::vector<Band> bands;
  const auto add = [&](const std::string& name, uint64_t up_to) {
    for (const SortAlgorithm* algorithm : included) {
      if (algorithm->name != name) continue;
      if (bands.empty() || bands.back().algorithm != algorithm) bands.push_back({algorithm, 0});
      bands.back().up_to = up_to;
    }
  };
  const Setting stated = target.settings("auto");
  add(kBitonicSort.name, stated.present() ? 0 : largest_block(target).keys());
  uint32_t previous = 0;
  for (const Setting& band : stated.items()) {
    const uint32_t up_to = band["up_to"].number(UINT32_MAX);
    if (up_to <= previous)
      band["up_to"].fail(concat("must be above the band before it, ", previous));
    add(band["algorithm"].text(), previous = up_to);
  }
  const auto serves_all = [](const SortAlgorithm* algorithm) { return !algorithm->max_count; };
  const auto general = std::find_if(included.begin(), included.end(), serves_all);
  if (bands.empty() || bands.back().up_to < UINT32_MAX || !serves_all(bands.back().algorithm)) {
    add((general != included.end() ? *general : included.back())->name, UINT32_MAX);
  }
  return bands;
}

// The last count that `band` takes, if no earlier band does.
Value band_end(const Target& target, const SortRequest& request, const Band& band) {
  const SortAlgorithm& algorithm = *band.algorithm;
  const Value end =
      algorithm.max_count ? min(band.up_to, algorithm.max_count(target, request)) : band.up_to;
  return &algorithm == &kBitonicSort ? select(request.no_scratch, UINT32_MAX, end) : end;
}

// Plans bands[0] for the counts above `after`, and the others beyond it. Returns the scratch size,
// which also covers every smaller count: the most that any band reached so far takes.
Value plan_bands(const Target& target, PlanBuilder& plan, const SortRequest& request,
                 std::span<const Band> bands, const Value& after) {
  const bool last = bands.size() == 1;
  const Value end = last ? Value(UINT32_MAX) : max(after, band_end(target, request, bands[0]));
  const auto plan_if = [&](const Value& condition, const SortRequest& asked) {
    Scratch scratch = plan.scratch();
    plan.when(condition, [&] {
      if (bands[0].algorithm == &kBitonicSort)
        return plan_bitonic_sort(target, plan, asked, bands[0].up_to);
      bands[0].algorithm->plan(target, plan, asked, scratch);
    });
    return scratch.bytes();
  };
  const Value reached = request.count > after;
  const Value here = plan_if(reached && request.count <= end, request);
  if (last) return select(reached, here, 0);
  const Value most = plan_if(0, SortRequest(request, min(request.count, end)));
  return max(select(reached && end > after, most, 0),
             plan_bands(target, plan, request, bands.subspan(1), end));
}

void add_sort_plan(Target& target, const std::string& name, const std::vector<Band>& bands) {
  PlanBuilder& plan = target.add_plan(format::Operation::kSort, name, target.element.max_count());
  const BlockShape slab = largest_block(target);
  const Value slab_order = plan.flag(format::Input::kSlabOrder);
  const SortRequest request(plan, target.element, select(slab_order, slab.slab_keys(), 1));
  plan.set_property(format::Property::kSlabLanes, slab.lanes);
  plan.set_property(format::Property::kSlabRows, slab.rows);
  if (bands.front().algorithm == &kBitonicSort) {
    plan.set_property(format::Property::kBlockCount, stable_block_keys(target));
  }

  // The scratch is the bands' even if they do not run, so that its size depends on no address.
  std::optional<Value> bytes_of_bands;
  const auto by_bands = [&] {
    bytes_of_bands.emplace(plan_bands(target, plan, request, bands, 0));
  };
  // For the same reason, the short cut never spares a request a refusal.
  if (name == "auto" && !bands.back().algorithm->max_count) {
    // It fills the device, so many sorts in one call are better off side by side.
    const Value alone = plan.flag(format::Input::kAlone);
    plan_rank_sort_or(target, plan, request, alone && !request.no_scratch && request.out_of_place(),
                      by_bands);
  } else {
    by_bands();
  }
  const Value scratch_bytes = bytes_of_bands.value();
  plan.set_scratch_bytes(scratch_bytes);
  plan.refuse_when(
      request.no_scratch && scratch_bytes,
      concat("The request forbids scratch, but the ", bands.back().algorithm->name,
             " sort needs some; the bitonic sort does not (hotsort-gen --algorithms=bitonic)."));
  plan.when(slab_order && request.count, [&] {
    plan.barrier();
    plan_slab_order(target, plan, request);
  });
}

}  // namespace

void plan_sort(Target& target) {
  const std::vector<const SortAlgorithm*> included = included_algorithms(target);
  add_sort_plan(target, "auto", auto_bands(target, included));
  for (const SortAlgorithm* algorithm : included) {
    add_sort_plan(target, algorithm->name, {{algorithm, UINT32_MAX}});
  }
}

}  // namespace hotsort::gen
