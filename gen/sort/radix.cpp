// The radix sort: stable passes over digits of 8 bits, from the least significant up. A count that
// fits a tile is one dispatch.
#include "gen/sort/algorithms.h"
#include "gen/sort/radix_passes.h"

namespace hotsort::gen {
namespace {

void plan_radix(const Target& target, PlanBuilder& plan, const SortRequest& request,
                Scratch& scratch) {
  const RadixSettings settings = read_radix_settings(target);
  uint32_t after = 0;
  for (const RadixTile& tile : settings.one_tiles) {
    plan.when(request.count > after && request.count <= tile.elements(), [&] {
      plan.dispatch(target.kernel("sort/radix/one_tile.comp", tile.name(), tile.invocations,
                                  settings.rank_macros(tile)),
                    1,
                    request.arguments() + Arguments{{"keys_in", reads(request.keys_in)},
                                                    {"values_in", reads(request.values_in)},
                                                    {"keys_out", writes(request.keys_out)},
                                                    {"values_out", writes(request.values_out)}});
    });
    after = tile.elements();
  }
  const Value many_tiles = request.count > after;
  RadixPasses passes(target, plan, request, settings, scratch, many_tiles);
  plan.when(many_tiles, [&] {
    passes.plan_clear();
    passes.plan_passes();
  });
}

}  // namespace

const SortAlgorithm kRadixSort{"radix", nullptr, plan_radix};

}  // namespace hotsort::gen
