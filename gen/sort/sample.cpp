// The sample sort: splitters from a sample cut the input into buckets that fit a workgroup, and
// each bucket is then sorted on its own. docs/partition-sort.md gives the method.
#include <algorithm>
#include <cstdlib>

#include "gen/plan/by_count.h"
#include "gen/sort/algorithms.h"
#include "gen/sort/sample_settings.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

class TierPlanner {
 public:
  // It takes live counts of up to `count`.
  TierPlanner(const Target& target, PlanBuilder& plan, const SortRequest& request,
              const SampleTier& tier, const Value& count, Scratch& scratch)
      : target_(target),
        plan_(plan),
        request_(request),
        tier_(tier),
        count_(count),
        // Whole waves, of tiles that then need not be full.
        tiles_(min(min(ceil_div(count, tier.split.tile.invocations), tier.most_tiles()),
                   round_up(ceil_div(count, tier.split.tile.elements()), wave(tier.split)))),
        seed_(scratch.take(4)),
        spare_(target.element.has_records() ? Elements{scratch.take(count * 8)}
                                            : take_elements(scratch, target.element, count)),
        pieces_(scratch.take(tiles_ * (tier.buckets * uint64_t{4}))) {}

  void plan_split() {
    RadixTile shape = tier_.split.tile;
    shape.rows = std::max(shape.rows, tier_.sample_rows);
    const Macros macros = Macros()
                              .number("SPLIT_ROWS", tier_.split.tile.rows)
                              .number("SAMPLE_ROWS", tier_.sample_rows)
                              .number("OVERSAMPLING", tier_.oversampling)
                              .choice("ELEMENT_WORDS", target_.element.key_words() + 1);
    step("split", {shape, tier_.split.ranking}, macros, split_workgroups(),
         {{"keys", reads(request_.in.keys)},
          {"values", reads(request_.in.values)},
          {"pieces", writes(pieces_)},
          {"seed", reads(seed_)}});
  }

  void plan_finish() {
    // As bucket_count() in templates/sort/sample/buckets.glsl.
    const Value buckets = min(min(tier_.buckets, ceil_div(count_, tier_.bucket_keys)),
                              round_up(ceil_div(count_, tier_.safe_keys), wave(tier_.finish)));
    step("finish", tier_.finish, {}, buckets,
         {{"keys", writes(request_.out.keys)},
          {"values", writes(request_.out.values)},
          {"pieces", reads(pieces_)},
          {"seed", writes(seed_)}});
  }

 private:
  Value wave(const SampleKernel& kernel) const {
    return multiprocessors(target_, plan_) * kernel.tile.workgroups_each;
  }
  Value split_workgroups() const { return min(tiles_, wave(tier_.split)); }

  void step(const std::string& name, const SampleKernel& kernel, const Macros& macros,
            const Value& workgroups, const Arguments& own) {
    const RadixTile& tile = kernel.tile;
    uint32_t row_step = tile.rows > 12 ? 4 : 2;
    if (const char* forced = std::getenv("ROW_STEP")) row_step = std::atoi(forced);
    KernelSource source =
        target_.kernel("sort/sample/" + name + ".comp", tile.name(), tile.invocations,
                       kernel.ranking.macros(tile).number("ROW_STEP", row_step).add(macros));
    source.name = "partition_" + source.name;
    plan_.dispatch(source, workgroups,
                   request_.arguments() + own +
                       Arguments{{"keys_spare", writes(spare_.keys)},
                                 {"values_spare", writes(spare_.values)},
                                 {"most_count", count_},
                                 {"most_buckets", tier_.buckets},
                                 {"bucket_keys", tier_.bucket_keys},
                                 {"safe_keys", tier_.safe_keys},
                                 {"wave", wave(tier_.finish)},
                                 {"most_tiles", tiles_},
                                 {"tile_granule", tier_.split.tile.invocations},
                                 {"split_workgroups", split_workgroups()}});
  }

  const Target& target_;
  PlanBuilder& plan_;
  const SortRequest& request_;
  const SampleTier& tier_;
  const Value count_, tiles_;
  const Array seed_;
  const Elements spare_;
  const Array pieces_;
};

SampleTier largest_tier(const Target& target) {
  return std::ranges::max(read_sample_tiers(target), {}, &SampleTier::up_to);
}

Value sample_max_count(const Target& target, const SortRequest& /*request*/) {
  return largest_tier(target).up_to;
}

// A config that states bands gives it none but those.
Range sample_band(const Target& target) {
  return {1, target.settings("auto").present() ? 0 : largest_tier(target).up_to};
}

void plan_sample(const Target& target, PlanBuilder& plan, const SortRequest& request,
                 Scratch& scratch) {
  ByCount by_count(plan, request.count);
  Alternatives alternatives(scratch);
  for (const SampleTier& tier : read_sample_tiers(target)) {
    by_count.up_to(tier.up_to, alternatives, [&](const Value& count, Scratch& own) {
      TierPlanner planner(target, plan, request, tier, count, own);
      planner.plan_split();
      plan.barrier();
      planner.plan_finish();
    });
  }
}

// The largest tier's kernels follow the live count down to any smaller one.
void plan_sample_as_guest(const Target& target, PlanBuilder& plan, const SortRequest& request,
                          Scratch& scratch, const std::function<void()>& plan_host) {
  const SampleTier tier = largest_tier(target);
  const Value& count = request.device_count.guest_up_to;
  TierPlanner planner(target, plan, request, tier, count, scratch);
  plan.when(count, [&] { planner.plan_split(); });
  plan_host();
  plan.when(count, [&] { planner.plan_finish(); });
}

}  // namespace

const SortAlgorithm kSampleSort{.name = "sample",
                                .family = "partition",
                                .section = "partition",
                                .memory = SortAlgorithm::Memory::kScratch,
                                .max_count = sample_max_count,
                                .own_band = sample_band,
                                .plan = plan_sample,
                                .plan_as_guest = plan_sample_as_guest};

}  // namespace hotsort::gen
