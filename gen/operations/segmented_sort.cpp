// The segmented sort.
//
// Where the host knows that every segment fits a block, one step sorts them all. Otherwise the
// first steps list the segments by length. Short ones then share out the blocks of a bitonic sort,
// long ones go through the passes of a radix sort together, and the device sizes every grid.
#include "gen/operations/operations.h"
#include "gen/operations/segmented_long.h"
#include "gen/operations/segmented_request.h"
#include "gen/operations/segmented_short.h"
#include "gen/plan/by_count.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

Value passes_for(const SortRequest& sort) {
  // A pass beyond the digits is a copy. In place, the first pass must not write the output.
  return round_up(max(Ranking().passes(sort), 1), 2 - sort.out_of_place);
}

// The passes of long segments go back and forth, so that the last writes the output.
class Route {
 public:
  Route(const SegmentedRequest& request, const Value& passes, Scratch& scratch)
      : request_(request),
        passes_(passes),
        spare_(take_elements(scratch, request.sort.element, (passes > 0) * request.sort.count)),
        keys_between_(select(
            request.sort.key_output, request.sort.out.keys,
            scratch.take((passes > 0 && !request.sort.key_output) * request.sort.in.keys.bytes))) {}

  LongSegments::SourceArguments pass(uint32_t index) const {
    const Elements in = index > 0 ? destination(index - 1) : request_.sort.in;
    return [this, index, in](bool stores, uint32_t share) {
      return request_.arguments(in, stores ? destination(index) : Elements{}, share);
    };
  }

 private:
  Elements destination(uint32_t pass) const {
    const SortRequest& sort = request_.sort;
    const Value passes_after = passes_ - (pass + 1);
    return select(passes_after & 1, spare_,
                  Elements{select(passes_after, keys_between_, sort.out.keys), sort.out.values});
  }

  const SegmentedRequest& request_;
  Value passes_;
  Elements spare_;
  Array keys_between_;  // The key output, or else a second spare array.
};

class SegmentedPlanner {
 public:
  SegmentedPlanner(const Target& target, PlanBuilder& plan, const SegmentedRequest& request)
      : target_(target),
        plan_(plan),
        request_(request),
        source_(request_.source()),
        short_(target, source_, request_.sort.ties_visible()) {}

  void plan(Scratch& scratch) {
    const Value has_work = request_.sort.count > 0 && request_.segments > 0;
    const Value fits = short_.all_fit();
    // While the device has room for a block each, lists would only add steps.
    const Value few = request_.segments <= multiprocessors(target_, plan_);
    const Value at_once = fits && (request_.rows || few || request_.sort.no_scratch);
    plan_.when(has_work && at_once,
               [&] { short_.plan_unlisted(plan_, request_.sort_arguments(0)); });

    Alternatives(scratch).add(has_work && !at_once, [&](Scratch& own) {
      plan_.when(has_work && !at_once,
                 [&] { plan_by_lists((!fits) * passes_for(request_.sort), own); });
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
  void plan_by_lists(const Value& passes, Scratch& scratch) {
    const Array summary = source_.take_summary(scratch);
    const LongSegments long_segments(plan_, target_, source_, passes, summary, scratch);
    const Route route(request_, passes, scratch);
    plan_lists(summary, long_segments, scratch);
    if (source_.equal) {
      plan_.barrier();
    } else {
      plan_.indirect_barrier();
    }

    for (uint32_t pass = 0; pass < long_segments.most_passes(); ++pass) {
      long_segments.plan_count_and_scan(pass, route.pass(pass));
      // A large block is slow even alone, so the short segments go beside the first long step.
      for (uint32_t tier = kMaxTiers; pass == 0 && !source_.equal && tier-- > 0;) {
        short_.plan_listed(plan_, tier, summary, request_.sort_arguments(tier + 1));
      }
      long_segments.plan_scatters(pass, route.pass(pass));
    }
  }

  void plan_lists(const Array& summary, const LongSegments& long_segments, Scratch& scratch) {
    // Every workgroup reads the tallies of all, so they are few; but not so few that a loop grows
    // long.
    constexpr uint64_t kSegmentsAtOnce = 4;
    const uint64_t most_turns = target_.device().loop_iterations / 32;
    const uint32_t invocations = list_invocations(target_);
    const Value turns = ceil_div(request_.segments, invocations * kSegmentsAtOnce);
    const uint64_t most_workgroups =
        target_.device().loop_iterations / 6 * invocations / kSegmentClasses;
    const Value filling = min(2 * multiprocessors(target_, plan_), most_workgroups);
    const Value workgroups = min(turns, max(filling, ceil_div(turns, most_turns)));
    plan_.refuse_when(workgroups > most_workgroups,
                      "So many segments would pass device.loop_iterations; use a config with more "
                      "segmented.list_invocations.");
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
  plan_segments(target, plan, request, scratch);
  plan.set_scratch_bytes(scratch.bytes());
}

}  // namespace hotsort::gen
