// The sample sort: splitters from a sample cut the input into buckets that fit a workgroup, and
// each bucket is then sorted on its own. docs/partition-sort.md gives the method.
#include <algorithm>

#include "gen/plan/by_count.h"
#include "gen/sort/algorithms.h"
#include "gen/sort/sample_settings.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

class TierPlanner {
 public:
  TierPlanner(const Target& target, PlanBuilder& plan, const SortRequest& request,
              const SampleTier& tier, const Value& count, Scratch& scratch)
      : target_(target),
        plan_(plan),
        request_(request),
        tier_(tier),
        bucket_keys_(max(tier.bucket_keys, ceil_div(count, tier.buckets))),
        buckets_(ceil_div(count, bucket_keys_)),
        tiles_(ceil_div(count, tier.split.keys())),
        seed_(scratch.take(4)),
        keys_(scratch.take(count * target.element.key_bytes())),
        values_(scratch.take(count * target.element.value_bytes)),
        positions_(scratch.take((request.ties_visible() && !request.argsort) * count * 4)),
        splitters_(scratch.take(uint64_t{tier.buckets} * splitter_words(target) * 4)),
        pieces_(scratch.take(tiles_ * (tier.buckets * uint64_t{4}))) {}

  void plan() {
    if (tier_.split_samples) {
      SampleShape shape = tier_.split;
      shape.cells = std::max(shape.cells, tier_.sample.cells);
      step(kernel("sample_and_split", shape, tile_macros().add(rank_macros(tier_.sample))), tiles_,
           from_input());
    } else {
      step(kernel("sample", tier_.sample, rank_macros(tier_.sample)), 1, from_input());
      plan_.barrier();
      step(kernel("split", tier_.split, tile_macros()), tiles_, from_input());
    }
    plan_.barrier();
    step(kernel("finish", tier_.finish, rank_macros(tier_.finish)), buckets_,
         elements(writes(keys_), writes(values_), request_.out.keys, request_.out.values));
  }

 private:
  static Arguments elements(const Access& keys_in, const Access& values_in, const Array& keys_out,
                            const Array& values_out) {
    return {{"keys_in", keys_in},
            {"values_in", values_in},
            {"keys_out", writes(keys_out)},
            {"values_out", writes(values_out)}};
  }

  Arguments from_input() const {
    return elements(reads(request_.in.keys), reads(request_.in.values), keys_, values_);
  }

  // The kernels have one push block, and each step needs the one before it. So all of them declare
  // that they may write every table.
  void step(const KernelSource& kernel, const Value& workgroups, const Arguments& elements) {
    plan_.dispatch(kernel, workgroups,
                   request_.arguments() + elements +
                       Arguments{{"positions", writes(positions_)},
                                 {"splitters", writes(splitters_)},
                                 {"pieces", writes(pieces_)},
                                 {"seed", writes(seed_)},
                                 {"bucket_keys", bucket_keys_},
                                 {"max_buckets", tier_.buckets},
                                 {"oversampling", tier_.oversampling},
                                 {"tile_keys", tier_.split.keys()}});
  }

  static Macros rank_macros(const SampleShape& shape) {
    return Macros().number("RANK_ROWS", shape.rows).number("CROWD", kSampleCrowd);
  }

  Macros tile_macros() const {
    return Macros().number("ROWS", tier_.split.rows).number("GUIDE_ROWS", kSampleGuideRows);
  }

  KernelSource kernel(const std::string& name, const SampleShape& shape, Macros macros) const {
    KernelSource source =
        target_.kernel("sort/sample/" + name + ".comp", concat(shape.invocations, "x", shape.rows),
                       shape.invocations, macros.number("CELLS", shape.cells));
    source.name = "partition_" + source.name;
    return source;
  }

  const Target& target_;
  PlanBuilder& plan_;
  const SortRequest& request_;
  const SampleTier& tier_;
  const Value bucket_keys_, buckets_, tiles_;
  const Array seed_, keys_, values_, positions_, splitters_, pieces_;
};

Value sample_max_count(const Target& target, const SortRequest& /*request*/) {
  return std::ranges::max(read_sample_tiers(target), {}, &SampleTier::up_to).up_to;
}

void plan_sample(const Target& target, PlanBuilder& plan, const SortRequest& request,
                 Scratch& scratch) {
  ByCount by_count(plan, request.count);
  Alternatives alternatives(scratch);
  for (const SampleTier& tier : read_sample_tiers(target)) {
    by_count.up_to(tier.up_to, alternatives, [&](const Value& count, Scratch& own) {
      TierPlanner(target, plan, request, tier, count, own).plan();
    });
  }
}

}  // namespace

const SortAlgorithm kSampleSort{.name = "sample",
                                .family = "partition",
                                .section = "partition",
                                .memory = SortAlgorithm::Memory::kScratch,
                                .max_count = sample_max_count,
                                .plan = plan_sample};

}  // namespace hotsort::gen
