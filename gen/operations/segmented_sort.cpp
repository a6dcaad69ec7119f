// The segmented sort.
//
// Where the host knows that every segment fits a block, one step sorts them all. Otherwise the
// first steps list the segments by length. Short ones then share out the blocks of a bitonic sort,
// long ones go through the passes of a radix sort together, and the device sizes every grid.
#include <bit>

#include "gen/operations/operations.h"
#include "gen/operations/segmented_long.h"
#include "gen/operations/segmented_tiers.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

using Tiers = std::vector<SegmentTier>;

// For the kernels that list segments by class.
Macros class_macros(const Tiers& tiers) {
  uint32_t ends = 0;
  uint32_t blocks_log2 = 0;
  for (size_t i = 0; i < tiers.size(); ++i) {
    ends |= (tiers[i].last_class + 1) << 8 * i;
    blocks_log2 |= static_cast<uint32_t>(std::countr_zero(tiers[i].shape.keys())) << 8 * i;
  }
  return Macros()
      .number("LEAST_CLASS", tiers.front().first_class)
      .number("MOST_CLASS", tiers.back().last_class)
      .number("TIER_ENDS", ends)
      .number("TIER_BLOCKS_LOG2", blocks_log2)
      .number("SCAN_WORKGROUPS", kRadix);
}

class SegmentedPlanner {
 public:
  SegmentedPlanner(const Target& target, PlanBuilder& plan)
      : target_(target),
        plan_(plan),
        request_(plan, target.element),
        stable_(request_.sort.ties_visible()),
        tiers_{read_segment_tiers(target, false), read_segment_tiers(target, true)},
        most_class_(select(stable_, tiers_[1].back().last_class, tiers_[0].back().last_class)) {}

  void plan() {
    const Value has_work = request_.sort.count > 0 && request_.segments > 0;
    const Value fits = request_.longest() <= 1 << most_class_;
    // While the device has room for a block each, lists would only add steps.
    const Value few = request_.segments <= target_.device().multiprocessors;
    const Value at_once = fits && (request_.rows || few || request_.sort.no_scratch);
    plan_.when(has_work && at_once, [&] { plan_at_once(); });

    Scratch scratch = plan_.scratch();
    plan_.when(has_work && !at_once, [&] { plan_by_lists(!fits, scratch); });
    plan_.set_scratch_bytes(select(has_work && !at_once, scratch.bytes(), 0));
    for (const bool stable : {false, true}) {
      plan_.refuse_when(
          has_work && !fits && request_.sort.no_scratch && stable_ == stable,
          concat("The request forbids scratch, but needs some unless the array, or each equal row, "
                 "has at most ",
                 tiers_[stable].back().most_keys(), " elements."));
    }
  }

 private:
  // Plans tier `index` of whichever kind serves the request, if a segment can reach it.
  void with_tier(uint32_t index, const std::function<void(const SegmentTier&)>& body) {
    for (const bool stable : {false, true}) {
      const Tiers& tiers = tiers_[stable];
      if (index >= tiers.size()) continue;
      const uint64_t after = index == 0 ? 0 : tiers[index - 1].most_keys();
      plan_.when(stable_ == stable && request_.longest() > after, [&] { body(tiers[index]); });
    }
  }

  KernelSource tier_kernel(const SegmentTier& tier) const {
    return segmented_kernel(target_, tier.stable ? "short_sort_stable.comp" : "short_sort.comp",
                            tier.shape.name(), tier.shape.invocations(), tier.macros());
  }

  void plan_at_once() {
    for (uint32_t index = 0; index < kMaxTiers; ++index) {
      with_tier(index, [&](const SegmentTier& tier) {
        const Value only_class = max(ceil_log2(request_.longest()), tier.first_class);
        plan_.when(request_.longest() <= tier.most_keys(), [&] {
          plan_.dispatch(tier_kernel(tier),
                         ceil_div(request_.segments, tier.shape.keys() >> only_class),
                         request_.sort_arguments() +
                             Arguments{{"summary", reads({0, 0})}, {"only_class", only_class}});
        });
      });
    }
  }

  void plan_by_lists(const Value& may_be_long, Scratch& scratch) {
    const Array summary = scratch.take((kSummaryList + request_.segments) * 4);
    const LongSegments long_segments(target_, request_, may_be_long, summary, scratch);
    long_segments.refuse_too_many(plan_);
    plan_lists(summary, long_segments, scratch);
    plan_.indirect_barrier();

    // The kernels share the caller's arrays, so each needs a barrier. A radix pass has one to
    // spare: its scan touches no element.
    for (uint32_t round = 0; round < std::max(kMaxTiers, long_segments.most_passes()); ++round) {
      long_segments.plan_count_and_scan(plan_, round);
      with_tier(round, [&](const SegmentTier& tier) {
        plan_.dispatch_indirect(
            tier_kernel(tier), summary_grid(summary, round),
            request_.sort_arguments() +
                Arguments{{"summary", reads(summary)}, {"only_class", kSegmentClasses}});
      });
      plan_.barrier();
      long_segments.plan_scatter(plan_, round);
    }
  }

  void plan_lists(const Array& summary, const LongSegments& long_segments, Scratch& scratch) {
    // Every workgroup reads the tallies of all, so they are few; but not so few that a loop grows
    // long.
    constexpr uint64_t kSegmentsAtOnce = 4;
    constexpr uint64_t kMostTurns = 2048;
    const uint32_t invocations =
        target_.invocations(target_.config.root["segmented"]["list_invocations"], 1024);
    const Value turns = ceil_div(request_.segments, invocations * kSegmentsAtOnce);
    const Value workgroups = min(
        turns, max(uint64_t{2} * target_.device().multiprocessors, ceil_div(turns, kMostTurns)));
    const Array tallies = scratch.take((workgroups > 1) * workgroups * kSegmentClasses * 4);
    const Arguments shared =
        request_.offset_arguments() +
        Arguments{{"stretches", workgroups}, {"piece_keys", long_segments.piece_keys()}};

    for (const bool stable : {false, true}) {
      const auto kernel = [&](const char* file) {
        return segmented_kernel(target_, file, "", invocations, class_macros(tiers_[stable]));
      };
      plan_.when(stable_ == stable && workgroups > 1, [&] {
        plan_.dispatch(kernel("count_classes.comp"), workgroups,
                       shared + Arguments{{"stretch_tallies", writes(tallies)}});
        plan_.barrier();
      });
      plan_.when(stable_ == stable, [&] {
        plan_.dispatch(kernel("list_classes.comp"), workgroups,
                       shared + Arguments{{"stretch_tallies", reads(tallies)},
                                          {"summary", writes(summary)},
                                          {"pieces", writes(long_segments.pieces())},
                                          {"piece_room", long_segments.piece_room()}});
      });
    }
  }

  const Target& target_;
  PlanBuilder& plan_;
  SegmentedRequest request_;
  Value stable_;
  Tiers tiers_[2];  // Without and with stable ties.
  Value most_class_;
};

}  // namespace

void plan_segmented_sort(Target& target) {
  SegmentedPlanner(target, target.add_plan(format::Operation::kSegmentedSort, "segmented",
                                           target.element.max_count()))
      .plan();
}

}  // namespace hotsort::gen
