// The partition sort: splitters from a sample cut the input into buckets that fit a workgroup, and
// each bucket is then sorted on its own. docs/partition-sort.md gives the method.
//
//   one level:   sample, split, finish
//   two levels:  sample, count, scatter, and then one level for all the buckets of that, in scratch
#include <algorithm>

#include "gen/algorithms/algorithms.h"
#include "gen/algorithms/partition_settings.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr uint64_t kCursorSpacing = 8;  // As in templates/partition/level.glsl.

// The members of a level in templates/partition/level.glsl.
struct Level {
  Value parents;
  Value bucket_keys;
  Value max_buckets;
  Value oversampling;
};

// About the square root of the final buckets; but enough that a parent well above the mean can
// still be split finely.
Value parent_count(const PartitionTier& tier, const Value& count) {
  if (tier.levels == 1) return 0;
  const Value leaves = ceil_div(count, tier.bucket_keys);
  const Value root = Value(1) << (ceil_log2(leaves) >> 1);
  return min(max(root, ceil_div(leaves * 5, uint64_t{tier.buckets} * 3)), tier.buckets);
}

class TierPlanner {
 public:
  // `count` is the request's, wherever the steps run.
  TierPlanner(const Target& target, PlanBuilder& plan, const SortRequest& request,
              const PartitionTier& tier, const Value& count, Scratch& scratch)
      : target_(target),
        plan_(plan),
        request_(request),
        tier_(tier),
        count_(count),
        parents_(parent_count(tier, count)),
        tiles_(ceil_div(count, tier.split.keys())),
        seed_(scratch.take(4)),
        counters_(scratch.take(tier.buckets * (1 + kCursorSpacing) * 4)),
        starts_(scratch.take((tier.buckets + uint64_t{1}) * 4)),
        keys_(scratch.take(count * target.element.key_bytes())),
        values_(scratch.take(count * target.element.value_bytes)),
        positions_(scratch.take((request.ties_visible() && !request.argsort) * count * 4)),
        splitters_(scratch.take((count / tier.bucket_keys + parents_ + 1) *
                                (splitter_words(target) * uint64_t{4}))),
        pieces_(scratch.take((tiles_ + parents_) * (tier.buckets * uint64_t{4}))) {}

  void plan() {
    if (tier_.levels == 1) {
      plan_one_level();
    } else {
      plan_two_levels();
    }
  }

 private:
  void plan_one_level() {
    const Level level{0, max(tier_.bucket_keys, ceil_div(count_, tier_.buckets)), tier_.buckets,
                      tier_.oversampling};
    if (tier_.split_samples) {
      PartitionShape shape = tier_.split;
      shape.cells = std::max(shape.cells, tier_.sample.cells);
      step(kernel("sample_and_split", shape, tile_macros().add(rank_macros(tier_.sample))), tiles_,
           level, from_input());
    } else {
      step(sample_kernel(), 1, level, from_input());
      plan_.barrier();
      step(tile_kernel("split"), tiles_, level, from_input());
    }
    plan_finish(level);
  }

  void plan_two_levels() {
    // Parents of uneven size do no harm while even a large one has buckets to spare.
    const Value parent_keys = ceil_div(count_, parents_);
    const Value roomy = parent_keys * 4 <= uint64_t{tier_.buckets} * tier_.bucket_keys;
    const Level top{0, parent_keys, parents_,
                    select(roomy, (tier_.oversampling + 1) / 2, tier_.oversampling)};
    step(sample_kernel(), 1, top, from_input());
    plan_.barrier();
    // A workgroup counts several tiles, but never so many that its loop runs long.
    const uint64_t resident = uint64_t{4} * std::max(1U, target_.device().multiprocessors);
    step(tile_kernel("count"), ceil_div(tiles_, min(ceil_div(tiles_, resident), 16)), top,
         from_input());
    plan_.barrier();
    step(tile_kernel("scatter"), tiles_, top, from_input());

    const Level nested{parents_, tier_.bucket_keys, tier_.buckets, tier_.oversampling};
    const Arguments in_scratch = elements(reads(keys_), reads(values_), keys_, values_);
    plan_.barrier();
    step(sample_kernel(), parents_, nested, in_scratch);
    plan_.barrier();
    step(tile_kernel("split"), tiles_ + parents_, nested, in_scratch);
    plan_finish(nested);
  }

  void plan_finish(const Level& level) {
    plan_.barrier();
    step(kernel("finish", tier_.finish, rank_macros(tier_.finish)),
         ceil_div(count_, level.bucket_keys) + level.parents, level,
         elements(writes(keys_), writes(values_), request_.keys_out, request_.values_out));
  }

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
  void step(const KernelSource& kernel, const Value& workgroups, const Level& level,
            const Arguments& elements) {
    plan_.dispatch(kernel, workgroups,
                   request_.arguments() + elements +
                       Arguments{{"positions", writes(positions_)},
                                 {"splitters", writes(splitters_)},
                                 {"pieces", writes(pieces_)},
                                 {"starts", writes(starts_)},
                                 {"counters", writes(counters_)},
                                 {"seed", writes(seed_)},
                                 {"parents", level.parents},
                                 {"bucket_keys", level.bucket_keys},
                                 {"max_buckets", level.max_buckets},
                                 {"oversampling", level.oversampling},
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
        target_.kernel("partition/" + name + ".comp", concat(shape.invocations, "x", shape.rows),
                       shape.invocations, macros.number("CELLS", shape.cells));
    source.name = "partition_" + source.name;
    return source;
  }

  KernelSource sample_kernel() const {
    return kernel("sample", tier_.sample, rank_macros(tier_.sample));
  }

  KernelSource tile_kernel(const std::string& name) const {
    return kernel(name, tier_.split, tile_macros());
  }

  const Target& target_;
  PlanBuilder& plan_;
  const SortRequest& request_;
  const PartitionTier& tier_;
  const Value count_;
  const Value parents_;
  const Value tiles_;
  const Array seed_, counters_, starts_, keys_, values_, positions_, splitters_, pieces_;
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
  plan.when(request.count > after, [&] { kRadixSort.plan(target, plan, request, own); });
  scratch.take(max(most_bytes.back(), (request.count > after) * own.bytes()) - scratch.bytes());
}

}  // namespace

const SortAlgorithm kPartitionSort{"partition", nullptr, plan_partition};

}  // namespace hotsort::gen
