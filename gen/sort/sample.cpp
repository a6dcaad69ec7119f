// The partition sort: splitters from a sample cut the input into buckets that fit a workgroup, and
// each bucket is then sorted on its own. docs/partition-sort.md gives the method.
#include <algorithm>

#include "gen/sort/algorithms.h"
#include "gen/sort/sample_settings.h"
#include "gen/sort/prefix.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

class TierPlanner {
 public:
  // `count` is the request's, wherever the steps run.
  TierPlanner(const Target& target, PlanBuilder& plan, const SortRequest& request,
              const PartitionTier& tier, const Value& count, Scratch& scratch)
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
      PartitionShape shape = tier_.split;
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
         elements(writes(keys_), writes(values_), request_.keys_out, request_.values_out));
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
    return elements(reads(request_.keys_in), reads(request_.values_in), keys_, values_);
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

  static Macros rank_macros(const PartitionShape& shape) {
    return Macros().number("RANK_ROWS", shape.rows).number("CROWD", kPartitionCrowd);
  }

  Macros tile_macros() const {
    return Macros().number("ROWS", tier_.split.rows).number("GUIDE_ROWS", kPartitionGuideRows);
  }

  KernelSource kernel(const std::string& name, const PartitionShape& shape, Macros macros) const {
    KernelSource source =
        target_.kernel("sort/sample/" + name + ".comp", concat(shape.invocations, "x", shape.rows),
                       shape.invocations, macros.number("CELLS", shape.cells));
    source.name = "partition_" + source.name;
    return source;
  }

  const Target& target_;
  PlanBuilder& plan_;
  const SortRequest& request_;
  const PartitionTier& tier_;
  const Value bucket_keys_, buckets_, tiles_;
  const Array seed_, keys_, values_, positions_, splitters_, pieces_;
};

void plan_partition(const Target& target, PlanBuilder& plan, const SortRequest& request,
                    Scratch& scratch) {
  // Tiers share the scratch, which must serve the largest count of each that is reached.
  std::vector<Value> most_bytes = {scratch.bytes()};
  uint64_t after = 0;
  for (const PartitionTier& tier : read_partition_tiers(target)) {
    Scratch own = scratch;
    TierPlanner planner(target, plan, request, tier, min(request.count, tier.up_to), own);
    plan.when(request.count > after && request.count <= tier.up_to, [&] { planner.plan(); });
    most_bytes.push_back(max(most_bytes.back(), (request.count > after) * own.bytes()));
    after = tier.up_to;
  }
  Scratch own = scratch;
  plan.when(request.count > after, [&] { plan_prefix_sort(target, plan, request, own, after); });
  scratch.take(max(most_bytes.back(), (request.count > after) * own.bytes()) - scratch.bytes());
}

}  // namespace

const SortAlgorithm kPartitionSort{"partition", nullptr, plan_partition};

}  // namespace hotsort::gen
