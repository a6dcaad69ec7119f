// The plans of top-k, on buffers and on images. The row length and k choose among four paths:
//
//   teams        for a small k of short rows: a few invocations to a row
//   short rows   several rows to a subgroup, in registers
//   selection    a workgroup to a row; for long rows, after passes that keep each group's best
//   compaction   for a k past a workgroup's list: the winners by index, and then a sort of them
#include <vulkan/vulkan_core.h>

#include <algorithm>

#include "gen/operations/operations.h"
#include "gen/operations/top_k_request.h"
#include "gen/operations/top_k_winners.h"
#include "gen/plan/by_count.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

using format::Operation;

constexpr uint32_t kGroupQuads = 4;  // That an invocation of group_bests reads.
constexpr uint32_t kLeastGroupLog2 = 4;
constexpr uint32_t kMostLevels = 7;              // Groups of 16 leave 8 keys of the longest row.
constexpr uint32_t kMostKeysPerCompacted = 512;  // Where a list would hold the winners.
constexpr uint32_t kManyRowsPerMultiprocessor = 8;

// About how many run on a multiprocessor at once.
uint32_t workgroups_each(uint32_t invocations) { return std::max(1024 / invocations, 1U); }

class TopKPlanner {
 public:
  TopKPlanner(Target& target, Operation operation)
      : target_(target),
        plan_(target.add_plan(operation, format::name_of(operation), target.element.max_count())),
        request_(target, plan_),
        settings_(request_.settings),
        length_(request_.length),
        rows_(request_.rows),
        filled_(request_.filled),
        multiprocessors_(multiprocessors(target, plan_)),
        many_rows_(rows_ >= multiprocessors_ * kManyRowsPerMultiprocessor) {}

  void plan() {
    if (request_.images) {
      plan_.set_bindings({VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                          VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE});
    }
    const Value wanted =
        rows_ > 0 && request_.k > 0 && (request_.writes_keys || request_.writes_indices);
    const Value fits_slab = length_ <= settings_.short_rows.slab_keys();
    // Only one of the largest workgroups runs on a multiprocessor at a time.
    std::optional<Value> team_keys = 0;
    for (const TeamsShape& shape : settings_.teams) {
      const bool is_largest =
          &shape != &settings_.teams.front() && workgroups_each(shape.invocations) == 1;
      team_keys.emplace(is_largest ? select(rows_ <= multiprocessors_, shape.keys(), *team_keys)
                                   : Value(shape.keys()));
    }
    const Value has_teams = length_ <= *team_keys && request_.k <= settings_.teams_up_to_k &&
                            length_ >= request_.k * select(fits_slab, settings_.keys_per_winner, 1);
    const Value is_short = fits_slab || has_teams;
    // A compaction needs no sort for unsorted results, but levels read a very long row faster.
    const Value may_compact = filled_ > select(request_.unsorted, settings_.unsorted_listed_up_to,
                                               settings_.long_listed_up_to);
    const Value most_listed = select(length_ > settings_.direct_length, settings_.long_listed_up_to,
                                     settings_.listed_up_to);
    const Value compacts = !is_short && may_compact &&
                           (filled_ > most_listed ||
                            (request_.unsorted && length_ <= filled_ * kMostKeysPerCompacted));
    // Many rows gain from levels sooner: one stream reads them all, and what is left of each fits
    // a small workgroup, of which many run at once.
    const Value is_long =
        !fits_slab &&
        length_ > select(many_rows_, settings_.many_rows_direct_length, settings_.direct_length);
    // For a long row, selection reads at least 16 k keys, so shorter ones gain nothing from levels.
    const Value has_levels = is_long && length_ > filled_ * 32;
    Scratch scratch = plan_.scratch();
    Alternatives alternatives(scratch);
    plan_.when(wanted, [&] {
      uint32_t shorter = 0;
      for (const TeamsShape& shape : settings_.teams) {
        plan_.when(has_teams && length_ > shorter && length_ <= shape.keys(),
                   [&] { plan_teams(shape); });
        shorter = shape.keys();
      }
      plan_.when(length_ > 0 && fits_slab && !has_teams, [&] { plan_short_rows(); });
      alternatives.add(wanted && is_long, [&](Scratch& own) {
        plan_.when(!is_short && !compacts, [&] { plan_selection(is_long, has_levels, own); });
      });
      alternatives.add(wanted && !fits_slab && may_compact, [&](Scratch& own) {
        plan_.when(compacts, [&] { plan_winners(request_, own); });
      });
      plan_spare_slots();
    });
    plan_.set_scratch_bytes(scratch.bytes());
  }

 private:
  void plan_teams(const TeamsShape& shape) {
    const Value quads = ceil_div(length_, 4);
    const Value needed = max(ceil_div(quads, shape.quads), round_up(request_.k * 2, 4));
    // Few rows are done sooner by larger teams.
    const Value filling = multiprocessors_ * shape.invocations / rows_;
    const Value teams =
        shape.invocations / max(needed, min(min(filling, quads), shape.invocations));
    const Value team_size = shape.invocations / teams;
    const Macros macros = request_.row_macros(4)
                              .number("SHARED_SLOTS", 2 * shape.invocations)
                              .number("QUADS", shape.quads);
    plan_.dispatch(request_.kernel("teams", concat(shape.invocations, "x", shape.quads),
                                   shape.invocations, macros),
                   ceil_div(rows_, teams),
                   request_.common_arguments() + request_.input_arguments() +
                       request_.output_arguments() +
                       Arguments{{"team_size", team_size},
                                 {"teams", teams},
                                 {"own_quads", ceil_div(quads, team_size)},
                                 {"groups", min(team_size / 4, request_.k / 2 + 1) * 4},
                                 {"unsorted", request_.unsorted}});
  }

  void plan_short_rows() {
    const BlockShape& shape = settings_.short_rows;
    const Value lanes_log2 = ceil_log2(ceil_div(length_, shape.rows));
    plan_.dispatch(request_.kernel("short_rows", shape.name(), shape.invocations(),
                                   shape.macros().number("QUADS", shape.rows / 4)),
                   ceil_div(rows_ << lanes_log2, shape.invocations()),
                   request_.common_arguments() + request_.input_arguments() +
                       request_.output_arguments() +
                       Arguments{{"lanes_log2", lanes_log2}, {"unsorted", request_.unsorted}});
  }

  // With n levels of groups of g, a workgroup reads length / g^n + n k g keys, which is about least
  // where g^(n + 1) is length / k. A group must fit a subgroup's reads.
  Value group_log2_for(const Value& levels) const {
    const Value ideal = (ceil_log2(length_ / filled_) + levels / 2) / (levels + 1);
    return min(max(ideal, kLeastGroupLog2), kLeastGroupLog2 + ceil_log2(target_.device().lanes));
  }

  // The fewest that leave a short top level. Another costs a dispatch, and at least 16 k reads.
  Value count_levels(uint32_t least = 1) const {
    if (least == kMostLevels) return least;
    const Value top = length_ >> group_log2_for(least) * least;
    return select(top <= settings_.top_level_keys + filled_ * 16, least, count_levels(least + 1));
  }

  void plan_selection(const Value& is_long, const Value& has_levels, Scratch& scratch) {
    const Value levels = has_levels * count_levels();
    const Value group_log2 = group_log2_for(levels);
    const auto level_keys = [&](uint32_t level) {
      return ((length_ - 1) >> group_log2 * level) + 1;
    };
    // Room for the smallest groups, so that it never shrinks as rows or k grow.
    const Array bests = scratch.take(is_long * rows_ * (length_ / 15 + uint64_t{4} * kMostLevels) *
                                     request_.key_bytes);
    std::deque<Array> parts = {bests.part(0, 0)};
    for (uint32_t level = kMostLevels; level > 0; --level) {
      const Value bytes =
          (level <= levels) * rows_ * round_up(level_keys(level), 4) * request_.key_bytes;
      parts.push_front({parts.front().address + parts.front().bytes, bytes});
    }
    parts.push_front({0, 0});  // Level 0 is the input.

    const uint32_t invocations = settings_.stream_invocations;
    const KernelSource group_bests = request_.kernel(
        "group_bests", "", invocations, request_.row_macros(4).number("QUADS", kGroupQuads));
    for (uint32_t level = 0; level < kMostLevels; ++level) {
      const Value row_workgroups =
          ceil_div(level_keys(level + 1) << (group_log2 - kLeastGroupLog2), invocations);
      plan_.when(has_levels && level < levels, [&] {
        plan_.dispatch(group_bests, rows_ * row_workgroups,
                       request_.common_arguments() + request_.input_arguments() +
                           Arguments{{"level_keys", reads(parts[level])},
                                     {"bests", writes(parts[level + 1])},
                                     {"group_log2", group_log2},
                                     {"level_number", level},
                                     {"row_workgroups", row_workgroups}});
        plan_.barrier();
      });
    }

    const auto dispatch_select = [&](const SelectShape& shape) {
      const Macros macros = request_.row_macros(shape.rows())
                                .number("SHARED_SLOTS", shape.capacity)
                                .number("QUADS", shape.quads)
                                .number("DIGIT_BITS", shape.digit_bits)
                                .number("STAGED_WORDS", 0);
      plan_.dispatch(request_.kernel("select", concat(shape.invocations, "x", shape.capacity),
                                     shape.invocations, macros),
                     rows_,
                     request_.common_arguments() + request_.input_arguments() +
                         request_.output_arguments() +
                         Arguments{{"bests", reads(bests)},
                                   {"group_log2", group_log2},
                                   {"levels", levels},
                                   {"unsorted", request_.unsorted}});
    };
    // Somewhat more than k groups are kept.
    const Value most_read =
        select(has_levels,
               max(length_ >> group_log2 * levels, (filled_ + filled_ / 4) << group_log2), length_);
    std::optional<Value> untaken = 1;
    for (size_t i = 0; i < settings_.selects.size(); ++i) {
      const SelectShape& shape = settings_.selects[i];
      const SelectShape& larger = settings_.selects[std::min(i + 1, settings_.selects.size() - 1)];
      // A workgroup takes on more, if larger ones would have to wait for each other.
      const Value crowded = rows_ > multiprocessors_ * workgroups_each(larger.invocations);
      const Value holds =
          &shape == &larger ||
          (filled_ * 4 <= shape.capacity * select(crowded, 3, 2) &&
           most_read <= select(crowded, settings_.many_rows_reads, 1) * shape.keys_at_once());
      plan_.when(*untaken && holds, [&] { dispatch_select(shape); });
      untaken.emplace(*untaken && !holds);
    }
  }

  // The paths write the quads of results that begin below the row length.
  void plan_spare_slots() {
    const Value first_quad = ceil_div(length_, 4), quads = ceil_div(request_.k, 4);
    const uint32_t invocations = settings_.stream_invocations;
    plan_.when(quads > first_quad, [&] {
      plan_.barrier();
      plan_.dispatch(request_.kernel("fill_spare", "", invocations, request_.row_macros(4)),
                     ceil_div(rows_ * (quads - first_quad), invocations),
                     request_.common_arguments() + request_.output_arguments() +
                         Arguments{{"first_quad", first_quad}, {"row_quads", quads - first_quad}});
    });
  }

  const Target& target_;
  PlanBuilder& plan_;
  const TopKRequest request_;
  const TopKSettings& settings_;
  Value length_, rows_, filled_;
  Value multiprocessors_, many_rows_;
};

}  // namespace

void plan_top_k(Target& target) {
  TopKPlanner(target, Operation::kTopK).plan();
  if (target.element.key_bits > 32 || target.device().webgpu) return;
  TopKPlanner(target, Operation::kTopKImages).plan();
}

void plan_top_k_images(Target& target) {
  const auto is_top_k = [](const PlanBuilder& plan) {
    return plan.operation() == Operation::kTopK;
  };
  if (std::any_of(target.plans.begin(), target.plans.end(), is_top_k)) return;
  if (target.element.key_bits > 32) throw Error("Top-k on images takes only f32 and f16 keys.");
  TopKPlanner(target, Operation::kTopKImages).plan();
}

}  // namespace hotsort::gen
