// The radix sort: stable passes over digits, from the least significant up. A count that
// fits a tile is one dispatch.
#include "gen/plan/by_count.h"
#include "gen/sort/algorithms.h"
#include "gen/sort/radix_passes.h"

namespace hotsort::gen {
namespace {

void plan_radix(const Target& target, PlanBuilder& plan, const SortRequest& request,
                Scratch& scratch) {
  const RadixSettings settings = read_radix_settings(target);
  ByCount by_count(plan, request.count);
  for (const RadixTile& tile : settings.one_tiles) {
    by_count.up_to(tile.elements(),
                   [&] { plan_one_tile(target, plan, request, tile, request.count); });
  }
  Alternatives alternatives(scratch);
  by_count.rest(alternatives, [&](const Value& /*count*/, Scratch& own) {
    RadixPasses passes(target, plan, request, settings, own);
    passes.plan_clear();
    passes.plan_passes();
  });
}

}  // namespace

const SortAlgorithm kRadixSort{.name = "radix",
                               .family = "radix",
                               .section = "radix",
                               .memory = SortAlgorithm::Memory::kScratch,
                               .plan = plan_radix,
                               .hosts_above = largest_one_tile};

}  // namespace hotsort::gen
