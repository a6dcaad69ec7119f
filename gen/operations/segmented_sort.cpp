// The segmented sort.
//
// Where the host knows that every segment fits a workgroup, one step sorts them all. Longer ones
// are cut into pieces that fit, and those are sorted and merged. Unless the segments are rows, the
// first steps list them by length, and in a long array the device sizes every grid. A few rows are
// flat sorts.
#include "gen/operations/operations.h"
#include "gen/operations/segmented_flat.h"
#include "gen/operations/segmented_long.h"
#include "gen/operations/segmented_rank.h"
#include "gen/operations/segmented_request.h"
#include "gen/operations/segmented_short.h"
#include "gen/plan/by_count.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// The steps of a long segment go back and forth, so that the last writes the output.
class Route {
 public:
  Route(const SegmentedRequest& request, const Value& merges, Scratch& scratch)
      : request_(request),
        spare_(take_elements(scratch, request.sort.element, (merges > 0) * request.sort.count)),
        keys_between_(select(
            request.sort.key_output, request.sort.out.keys,
            scratch.take((merges > 1 && !request.sort.key_output) * request.sort.in.keys.bytes))) {}

  Arguments operator()(const LongSegments::Step& step) const {
    return request_.arguments(step.merges ? destination(step.later_merges + 1) : request_.sort.in,
                              step.stores ? destination(step.later_merges) : Elements{},
                              step.share);
  }

 private:
  Elements destination(uint32_t later_merges) const {
    if (later_merges % 2 == 1) return spare_;
    return {later_merges > 0 ? keys_between_ : request_.sort.out.keys, request_.sort.out.values};
  }

  const SegmentedRequest& request_;
  Elements spare_;
  Array keys_between_;  // The key output, or else a second spare array.
};

SegmentSource source_of(const Target& target, PlanBuilder& plan, const SegmentedRequest& request) {
  const uint32_t each = target.config.root["segmented"]["host_grid_elements"].number(2048);
  const SegmentSource source = request.source();
  // The more segments there are, the more workgroups of such grids are idle.
  constexpr uint64_t kManySegments = 16;
  const Value weight = source.elements * min(source.segments, kManySegments);
  return {source.macros,   source.segments, source.longest,
          source.elements, source.rows,     weight <= multiprocessors(target, plan) * each};
}

class SegmentedPlanner {
 public:
  SegmentedPlanner(const Target& target, PlanBuilder& plan, const SegmentedRequest& request)
      : target_(target),
        plan_(plan),
        request_(request),
        source_(source_of(target, plan, request)),
        short_(target, source_, request_.sort.ties_visible()),
        ranked_(target, plan, request) {}

  Value all_fit() const { return short_.all_fit(); }
  Value ranks() const { return ranked_.serves(); }
  uint32_t least_long_keys() const {
    return std::min(short_.most_keys(false), short_.most_keys(true)) + 1;
  }

  void plan(Scratch& scratch) {
    const Value has_work = request_.sort.count > 0 && source_.segments > 0;
    const Value fits = short_.all_fit();
    const Value ranks = fits && ranked_.serves();
    const Value at_once =
        fits && (request_.rows || short_.are_few(plan_) || request_.sort.no_scratch);
    plan_.when(has_work && at_once, [&] {
      plan_.when(ranks, [&] { ranked_.plan(); });
      plan_.when(!ranks, [&] { short_.plan_unlisted(plan_, request_.sort_arguments(0)); });
    });

    // Even for few segments, since a shorter array may have a tile of which fewer run at once.
    const Value may_list =
        has_work && !(fits && (request_.rows || request_.sort.no_scratch ||
                               source_.segments <= multiprocessors(target_, plan_)));
    Alternatives(scratch).add(may_list, [&](Scratch& own) {
      plan_.when(has_work && !at_once, [&] { plan_in_steps(own); });
    });
    for (const bool stable : {false, true}) {
      plan_.refuse_when(
          has_work && !fits && request_.sort.no_scratch && short_.stable() == stable,
          concat("The request forbids scratch, but needs some unless the array, or each equal row, "
                 "has at most ",
                 short_.most_keys(stable), " elements."));
    }
  }

 private:
  void plan_in_steps(Scratch& scratch) {
    const Array summary = source_.take_summary(scratch);
    const LongSegments long_segments(plan_, target_, source_, short_.most_keys(), summary, scratch);
    const Route route(request_, long_segments.merges(), scratch);
    plan_.when(!request_.rows, [&] {
      plan_lists(summary, long_segments, scratch);
      plan_.when(source_.host_grids, [&] { plan_.barrier(); });
      plan_.when(!source_.host_grids, [&] { plan_.indirect_barrier(); });
    });
    long_segments.plan_pieces(route);
    plan_.when(!request_.rows, [&] {
      short_.plan_listed(plan_, summary,
                         [&](uint32_t share) { return request_.sort_arguments(share); });
    });
    plan_.barrier();
    long_segments.plan_merges(route);
  }

  void plan_lists(const Array& summary, const LongSegments& long_segments, Scratch& scratch) {
    // Every workgroup reads the tallies of all, so they are few; but not so few that a loop grows
    // long.
    constexpr uint64_t kSegmentsAtOnce = 4;
    const uint64_t most_turns = target_.device().loop_iterations / 64;
    const uint32_t invocations = list_invocations(target_);
    const Value turns =
        ceil_div((!request_.rows) * request_.segments, invocations * kSegmentsAtOnce);
    const uint64_t most_workgroups =
        target_.device().loop_iterations / 6 * invocations / kSegmentClasses;
    const Value filling = min(2 * multiprocessors(target_, plan_), most_workgroups);
    const Value workgroups = min(turns, max(filling, ceil_div(turns, most_turns)));
    plan_.refuse_when(workgroups > most_workgroups,
                      "So many segments would pass device.loop_iterations; use a config with more "
                      "segmented.list_invocations.");
    plan_.refuse_when(
        source_.elements / long_segments.piece_keys() / kPiecesAtOnce >
            target_.device().loop_iterations / 16 * 9,
        "So large an array would pass device.loop_iterations; use a config whose segmented tiles "
        "are larger.");
    const Array tallies = scratch.take((workgroups > 1) * workgroups * kSegmentClasses * 4);
    const Arguments shared =
        request_.offset_arguments() +
        Arguments{{"stretches", workgroups}, {"piece_keys", long_segments.piece_keys()}};

    for (const bool stable : {false, true}) {
      const auto kernel = [&](const char* path) {
        return source_.kernel(target_, path, "", invocations, short_.class_macros(stable));
      };
      plan_.when(short_.stable() == stable && workgroups > 1, [&] {
        plan_.dispatch(kernel("segmented/count_classes.comp"), workgroups,
                       shared + Arguments{{"stretch_tallies", writes(tallies)}});
        plan_.barrier();
      });
      plan_.when(short_.stable() == stable, [&] {
        plan_.dispatch(
            kernel("segmented/list_classes.comp"), workgroups,
            shared + long_segments.piece_list_arguments() +
                Arguments{{"stretch_tallies", reads(tallies)}, {"summary", writes(summary)}});
      });
    }
  }

  const Target& target_;
  PlanBuilder& plan_;
  const SegmentedRequest& request_;
  SegmentSource source_;
  ShortSegments short_;
  RankedSegments ranked_;
};

}  // namespace

void plan_segments(const Target& target, PlanBuilder& plan, const SegmentedRequest& request,
                   Scratch& scratch) {
  SegmentedPlanner(target, plan, request).plan(scratch);
}

void plan_segmented_sort(Target& target) {
  PlanBuilder& plan =
      target.add_plan(format::Operation::kSegmentedSort, "segmented", target.element.max_count());
  const SegmentedRequest request(plan, target.element);
  Scratch scratch = plan.scratch();
  SegmentedPlanner segmented(target, plan, request);
  Alternatives alternatives(scratch);
  const FlatRows flat =
      plan_flat_rows(target, plan, request, segmented.all_fit(), segmented.ranks(),
                     segmented.least_long_keys(), alternatives);
  alternatives.add(!flat.at_every_count,
                   [&](Scratch& own) { plan.when(!flat.taken, [&] { segmented.plan(own); }); });
  plan.set_scratch_bytes(scratch.bytes());
}

}  // namespace hotsort::gen
