#include "gen/operations/top_k_winners.h"

#include "gen/operations/segmented_request.h"
#include "gen/operations/top_k_compaction.h"
#include "gen/plan/by_count.h"
#include "gen/sort/bands.h"

namespace hotsort::gen {
namespace {

// So few winners of one row are sorted out of place, as the rank sort needs.
constexpr uint32_t kMostCopiedWinners = 32768;

// Every sorter for top-k makes the pipelines of these sorts, though few calls reach them. So there
// is only the one family that serves every count.
Target winner_target(const TopKRequest& request) {
  return {request.target.config,     {request.key_bytes * 8, 4}, {"radix"}, {},
          request.target.addressing, request.target.more_macros};
}

// Returns where the sorted winners lie.
Elements plan_winner_sort(const TopKRequest& request, const Elements& winners, Scratch& scratch) {
  PlanBuilder& plan = request.plan;
  const Target target = winner_target(request);
  const SortOrder order{.ignored_low_bits = request.key_bytes * 8 - request.key_bits};
  // This is request.filled wherever the steps run, and shows that no smaller sort's kernels can.
  const Value count = max(request.filled, request.settings.long_listed_up_to + 1);
  const Value one_row = request.rows == 1;

  Alternatives alternatives(scratch);
  std::optional<Elements> sorted;
  alternatives.add(1, [&](Scratch& own) {
    const Value is_copied = one_row && count <= kMostCopiedWinners;
    const Elements copy = take_elements(own, target.element, min(count, kMostCopiedWinners));
    sorted.emplace(select(is_copied, copy, winners));
    const SortRequest sort{.element = target.element,
                           .count = count,
                           .in = winners,
                           .out = *sorted,
                           .order = order,
                           .alone = plan.flag(format::Input::kAlone),
                           .known_multiprocessors = plan.input(format::Input::kMultiprocessors,
                                                               format::kMaxMultiprocessors),
                           .out_of_place = is_copied};
    plan.when(one_row, [&] { plan_bands(target, plan, sort, own, auto_bands(target)); });
  });
  alternatives.add(!one_row, [&](Scratch& own) {
    const SortRequest sort{.element = target.element,
                           .count = request.rows * count,
                           .in = winners,
                           .out = winners,
                           .order = order,
                           .out_of_place = 0};
    plan.when(!one_row, [&] { plan_segments(target, plan, {sort, request.rows, count}, own); });
  });
  return *sorted;
}

}  // namespace

void plan_winners(const TopKRequest& request, Scratch& scratch) {
  PlanBuilder& plan = request.plan;
  // An image is written a texel at a time, which a compaction cannot do.
  const Value to_results = request.images ? 0 : request.unsorted;
  const Elements winners = take_elements(scratch, {request.key_bytes * 8, 4},
                                         (!to_results) * request.rows * request.filled);
  plan.refuse_when(
      winners.keys.bytes > UINT32_MAX,
      "The rows must have under 2^30 results in all, or their indices in scratch would "
      "pass 4 GiB.");

  // The two run one after the other, so they share their scratch as alternatives do.
  Alternatives phases(scratch);
  phases.add(1, [&](Scratch& own) { plan_compaction(request, to_results, winners, own); });
  std::optional<Elements> ordered;
  phases.add(!request.unsorted, [&](Scratch& own) {
    plan.when(!request.unsorted && request.filled > request.settings.long_listed_up_to, [&] {
      plan.barrier();
      ordered.emplace(select(request.unsorted, winners, plan_winner_sort(request, winners, own)));
    });
  });

  const uint32_t invocations = request.settings.stream_invocations;
  plan.when(!to_results, [&] {
    plan.barrier();
    plan.dispatch(request.kernel("write_winners", "", invocations, request.row_macros(4)),
                  ceil_div(request.rows * ceil_div(request.filled, 4), invocations),
                  request.common_arguments() + request.input_arguments() +
                      request.output_arguments() +
                      Arguments{{"winner_keys", reads(ordered->keys)},
                                {"winner_indices", reads(ordered->values)},
                                {"row_winners", request.filled}});
  });
}

}  // namespace hotsort::gen
