// The prefix sort: radix passes over only the highest digits leave short runs, which are then
// sorted where they lie. docs/partition-sort.md gives the method.
#include <algorithm>
#include <bit>

#include "gen/sort/algorithms.h"
#include "gen/sort/radix_passes.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr uint32_t kFewestDigits = 5;
constexpr uint32_t kMostSamples = 1024;
constexpr uint32_t kMostPairs = 1U << 21;  // Of one sample, so that no sum wraps round.
constexpr uint32_t kSampleVaries = 1U << 31;

// The words of shared memory that are left beside a few flags, and those of subgroups.
uint32_t free_shared_words(const Target& target, uint32_t invocations) {
  const DeviceLimits& device = target.device();
  return device.shared_bytes / 4 - 16 - invocations / device.lanes -
         (device.emulated ? invocations : 0);
}

RadixTile read_runs_tile(const Target& target, const Setting& setting) {
  RadixTile tile{};
  tile.invocations = target.invocations(setting["invocations"], 256);
  tile.rows = setting["rows"].number(4);
  if (tile.invocations < 32) {
    setting["invocations"].fail(
        concat("must be from 32 to ", target.device().max_invocations, ", not ", tile.invocations));
  }
  // A word has room for two places, and a mask a bit for each row.
  const uint32_t most =
      std::min(32U, free_shared_words(target, tile.invocations) / tile.invocations);
  if (tile.rows > most) setting["rows"].fail(concat("must be at most ", most, ", not ", tile.rows));
  return tile;
}

// Its block radix sort takes a word of shared memory more than a pass does.
RadixTile read_long_tile(const Target& target, const Setting& setting) {
  RadixTile tile = read_radix_tile(target, setting);
  if (tile.elements() == read_ranking(target).room_words(target, tile.invocations)) --tile.rows;
  return tile;
}

RadixTile sample_shape(const Target& target) {
  RadixTile sample{};
  sample.invocations = target.invocations(512);
  sample.rows = std::min(2048 / sample.invocations,
                         free_shared_words(target, sample.invocations) / 2 / sample.invocations);
  return sample;
}

class PrefixPlanner {
 public:
  PrefixPlanner(const Target& target, PlanBuilder& plan, const SortRequest& request,
                const Setting& setting, RadixPasses& passes, Scratch& scratch)
      : target_(target),
        plan_(plan),
        request_(request),
        setting_(setting),
        passes_(passes),
        sample_(sample_shape(target)),
        runs_tile_(read_runs_tile(target, setting)),
        long_tile_(read_long_tile(target, setting["long_tile"])),
        stride_(runs_tile_.elements() - runs_tile_.elements() / 8),
        longest_(std::min(256U, runs_tile_.elements() / 4)),
        // As many as show two pairs for each element of the mean run.
        samples_(min(ceil_div(request.count, sample_.elements() * sample_.elements() / 4),
                     kMostSamples)),
        runs_tiles_(ceil_div(request.count, stride_)),
        seed_(scratch.take(4)),
        findings_(scratch.take(samples_ * passes.max_passes() * 4)),
        long_runs_(scratch.take((request.count / longest_ + runs_tiles_) * 8)) {}

  // At most, of a workgroup of the sure path: it may get one run of everything, or its share of as
  // many as there is room for.
  Value sure_iterations(const Ranking& ranking) const {
    const Value tiles = ceil_div(request_.count, long_tile_.elements()) +
                        ceil_div(long_runs_.bytes / 8, long_workgroups());
    return tiles * max(((passes_.digits() - 1) | 1) * Ranking::iterations(long_tile_),
                       ranking.tile_sort_iterations(long_tile_, target_.element));
  }

  void plan_choice() {
    const Macros findings =
        Macros().number("MOST_PAIRS", kMostPairs).number("SAMPLE_VARIES", kSampleVaries);
    plan_.dispatch(
        target_.kernel("sort/radix/sample_runs.comp", "", sample_.invocations,
                       passes_.summary_macros().number("ROWS", sample_.rows).add(findings)),
        samples_ * passes_.digits(),
        passes_.arguments() + Arguments{{"keys_in", reads(request_.in.keys)},
                                        {"values_in", reads(request_.in.values)},
                                        {"seed", reads(seed_)},
                                        {"findings", writes(findings_)}});
    const Macros macros =
        passes_.summary_macros()
            .add(findings)
            .number("SAMPLE_PAIRS", sample_.elements() * (sample_.elements() - 1) / 2)
            .number("RUN_PER_PASS", setting_["run_per_pass"].number(64))
            .number("SKIP_DIGITS", setting_["test"]["skip_digits"].number());
    plan_.barrier();
    plan_.dispatch(target_.kernel("sort/radix/choose.comp", "", sample_.invocations, macros), 1,
                   passes_.arguments() + Arguments{{"seed", writes(seed_)},
                                                   {"findings", reads(findings_)},
                                                   {"summary", writes(passes_.summary())},
                                                   {"samples", samples_},
                                                   {"words", passes_.summary().bytes / 4},
                                                   {"some_in_place", passes_.some_in_place()}});
  }

  void plan_runs() {
    const Macros macros = passes_.summary_macros()
                              .number("ROWS", runs_tile_.rows)
                              .number("STRIDE", stride_)
                              .number("LONGEST", longest_)
                              .number("PLACE_BITS", std::bit_width(runs_tile_.elements() - 1));
    passes_.plan_pass_kernel(
        target_.kernel("sort/radix/short_runs.comp", runs_tile_.name(), runs_tile_.invocations,
                       macros),
        runs_tiles_, RadixPasses::kRunsPass, true,
        {{"summary", writes(passes_.summary())}, {"table", writes(long_runs_)}, {"workgroups", 0}});

    const Value grid = long_workgroups();
    passes_.plan_pass_kernel(passes_.tile_kernel("long_runs", long_tile_), grid,
                             RadixPasses::kRunsPass, true,
                             {{"summary", reads(passes_.summary())},
                              {"table", reads(long_runs_)},
                              {"workgroups", grid}});
  }

 private:
  Value long_workgroups() const { return min(runs_tiles_, passes_.filling(long_tile_)); }

  const Target& target_;
  PlanBuilder& plan_;
  const SortRequest& request_;
  const Setting setting_;
  RadixPasses& passes_;
  const RadixTile sample_, runs_tile_, long_tile_;
  const uint32_t stride_;   // Tiles overlap, so that few runs reach past one.
  const uint32_t longest_;  // Of the runs that a tile sorts.
  const Value samples_, runs_tiles_;
  const Array seed_, findings_, long_runs_;
};

// It is the plain radix sort where the config has no `partition.prefix`, where the request has too
// few digits to gain, where the live count is expected to be an earlier band's, and where the
// driver could cut the sure path short.
void plan_prefix(const Target& target, PlanBuilder& plan, const SortRequest& request,
                 Scratch& scratch) {
  const Setting setting = target.config.root["partition"]["prefix"];
  if (!setting.present() || target.element.words() == 1) {
    return kRadixSort.plan(target, plan, request, scratch);
  }
  const RadixSettings radix = read_radix_settings(target);
  RadixPasses passes(target, plan, request, radix, scratch);
  PrefixPlanner prefix(target, plan, request, setting, passes, scratch);
  const Value may_skip = passes.digits() >= kFewestDigits &&
                         request.expected_count() >= request.usual_counts.low &&
                         prefix.sure_iterations(radix.ranking) < target.device().loop_iterations;
  plan.when(may_skip, [&] { prefix.plan_choice(); });
  plan.when(!may_skip, [&] { passes.plan_clear(); });
  passes.plan_passes();
  plan.when(may_skip, [&] { prefix.plan_runs(); });
}

}  // namespace

const SortAlgorithm kPrefixSort{.name = "prefix",
                                .family = "partition",
                                .section = "partition.prefix",
                                .memory = SortAlgorithm::Memory::kScratch,
                                .plan = plan_prefix,
                                .hosts_above = largest_one_tile};

}  // namespace hotsort::gen
