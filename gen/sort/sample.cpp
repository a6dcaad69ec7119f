// The sample sort: splitters from a sample cut the input into buckets that fit a workgroup, and
// each bucket is then sorted on its own. docs/partition-sort.md gives the method.
#include <algorithm>

#include "gen/plan/by_count.h"
#include "gen/sort/algorithms.h"
#include "gen/sort/radix_passes.h"
#include "gen/sort/rank.h"
#include "gen/sort/sample_settings.h"

namespace hotsort::gen {
namespace {

class TierPlanner {
 public:
  // It takes live counts above `others_up_to`, and of up to `count`.
  TierPlanner(const Target& target, PlanBuilder& plan, const SortRequest& request,
              const SampleTier& tier, const Value& others_up_to, const Value& count,
              Scratch& scratch)
      : target_(target),
        plan_(plan),
        request_(request),
        tier_(tier),
        others_up_to_(others_up_to),
        count_(count),
        // As bucket_count() in templates/sort/sample/buckets.glsl.
        buckets_(min(min(tier.buckets, ceil_div(count, tier.bucket_keys)),
                     round_up(ceil_div(count, tier.safe_keys), wave(tier.finish)))),
        // Whole waves, of tiles that then need not be full.
        tiles_(min(min(ceil_div(count, least_tile()), tier.most_tiles()),
                   round_up(ceil_div(count, tier.split.tile.elements()), wave(tier.split)))),
        seed_(scratch.take(4)),
        spare_(target.element.has_records() ? Elements{scratch.take(count * 8)}
                                            : take_elements(scratch, target.element, count)),
        splitters_(scratch.take(tier.buckets * uint64_t{24})),
        pieces_(scratch.take(tiles_ * (tier.buckets * uint64_t{4}))) {}

  void plan_sample() const {
    const RadixTile& shape = tier_.sample;
    const uint32_t slice =
        std::min(shape.invocations & -shape.invocations, shape.elements() > 2048 ? 32U : 16U);
    step("sample", shape, Macros().number("ROWS", shape.rows).number("SLICE", slice),
         ceil_div(min(buckets_ * tier_.oversampling, min(count_, shape.elements())), slice), false);
  }

  void plan_split() const {
    const Macros macros = tier_.split.ranking.macros(tier_.split.tile)
                              .choice("ELEMENT_WORDS", target_.element.key_words() + 1);
    step("split", tier_.split.tile, macros, tiles_, false);
  }

  void plan_finish() const {
    step("finish", tier_.finish.tile, tier_.finish.ranking.macros(tier_.finish.tile), buckets_,
         true);
  }

 private:
  Value wave(const SampleKernel& kernel) const {
    return multiprocessors(target_, plan_) * kernel.tile.workgroups_each;
  }

  // As TILE_GRANULE in templates/block/tile.glsl.
  uint32_t tile_granule() const {
    const RadixTile& tile = tier_.split.tile;
    return target_.device().emulated ? tile.elements() : target_.device().lanes * tile.rows;
  }
  // About a quarter. Shorter tiles would make shorter pieces, and save little time.
  uint32_t least_tile() const {
    return (tier_.split.tile.elements() / tile_granule() + 3) / 4 * tile_granule();
  }

  // The kernels have one push block, and each step needs the one before it. So all of them declare
  // that they may write every table.
  void step(const std::string& name, const RadixTile& shape, const Macros& macros,
            const Value& workgroups, bool writes_output) const {
    KernelSource source =
        target_.kernel("sort/sample/" + name + ".comp", shape.name(), shape.invocations, macros);
    source.name = "partition_" + source.name;
    const Elements& elements = writes_output ? request_.out : request_.in;
    plan_.dispatch(
        source, workgroups,
        request_.arguments() + Arguments{{"keys", Access{elements.keys, writes_output}},
                                         {"values", Access{elements.values, writes_output}},
                                         {"keys_spare", writes(spare_.keys)},
                                         {"values_spare", writes(spare_.values)},
                                         {"splitters", writes(splitters_)},
                                         {"pieces", writes(pieces_)},
                                         {"seed", writes(seed_)},
                                         {"others_up_to", others_up_to_},
                                         {"most_count", count_},
                                         {"most_buckets", tier_.buckets},
                                         {"bucket_keys", tier_.bucket_keys},
                                         {"safe_keys", tier_.safe_keys},
                                         {"wave", wave(tier_.finish)},
                                         {"most_tiles", tiles_},
                                         {"tile_granule", tile_granule()},
                                         {"oversampling", tier_.oversampling},
                                         {"most_samples", tier_.sample.elements()}});
  }

  const Target& target_;
  PlanBuilder& plan_;
  const SortRequest& request_;
  const SampleTier tier_;
  const Value others_up_to_, count_, buckets_, tiles_;
  const Array seed_;
  const Elements spare_;
  const Array splitters_, pieces_;
};

SampleTier last_tier(const Target& target) {
  return std::ranges::max(read_sample_tiers(target), {}, &SampleTier::up_to);
}

// Its time hardly follows the number of digits, as the radix sort's does. So with under four it
// ends sooner.
Value sample_max_count(const Target& target, const SortRequest& request) {
  const Value digits = ceil_div(request.key_bits(), 8) + ceil_div(request.value_bits(), 8);
  return last_tier(target).up_to * min(max(digits, 1), 4) / 4;
}

// A config that states bands gives it none but those.
Range sample_band(const Target& target) {
  return {1, target.settings("auto").present() ? 0 : last_tier(target).up_to};
}

void plan_sample(const Target& target, PlanBuilder& plan, const SortRequest& request,
                 Scratch& scratch) {
  ByCount by_count(plan, request.count);
  Alternatives alternatives(scratch);
  for (const SampleTier& tier : read_sample_tiers(target)) {
    by_count.up_to(tier.up_to, alternatives, [&](const Value& count, Scratch& own) {
      const TierPlanner planner(target, plan, request, tier, 0, count, own);
      planner.plan_sample();
      plan.barrier();
      planner.plan_split();
      plan.barrier();
      planner.plan_finish();
    });
  }
}

// Each guest costs the other counts a little, so there are only two: the last tier, and for the
// least counts the rank sort where it can, or else the radix sort of one tile.
std::vector<Guest> sample_guests(const Target& target, PlanBuilder& plan,
                                 const SortRequest& request, Alternatives& scratch) {
  const Value& last = request.device_count.guest_up_to;
  const RadixTile tile = read_radix_settings(target).one_tiles.back();
  const Value has_tier = last > tile.elements();
  const Value ranked = request.out_of_place * min(min(kRankSort.own_band(target).high, last),
                                                  kRankSort.max_count(target, request));
  const Value by_rank = ranked > tile.elements();
  const Value least = select(by_rank, ranked, min(last, tile.elements()));
  std::vector<Guest> guests;
  scratch.add(has_tier, [&](Scratch& own) {
    const TierPlanner planner(target, plan, request, last_tier(target), least, last, own);
    guests.push_back({has_tier,
                      {[=] { planner.plan_sample(); }, [=] { planner.plan_split(); },
                       [=] { planner.plan_finish(); }}});
  });
  const auto plan_least = [&, tile, by_rank, least] {
    plan.when(by_rank, [&] { plan_rank_up_to(target, plan, request, least); });
    plan.when(!by_rank, [&] { plan_one_tile(target, plan, request, tile, least); });
  };
  guests.push_back({last != 0, {plan_least, [] {}, [] {}}});
  return guests;
}

}  // namespace

const SortAlgorithm kSampleSort{.name = "sample",
                                .family = "partition",
                                .section = "partition",
                                .memory = SortAlgorithm::Memory::kScratch,
                                .max_count = sample_max_count,
                                .own_band = sample_band,
                                .plan = plan_sample,
                                .guests = sample_guests};

}  // namespace hotsort::gen
