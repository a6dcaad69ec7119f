// The rank sort, or enumeration sort: one dispatch, in which each workgroup counts how many
// elements come before each of a few.
#include "gen/sort/rank.h"

#include <algorithm>
#include <bit>

#include "gen/sort/algorithms.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// A slice is ranked by comparing all its pairs, which is too slow beyond this.
constexpr uint32_t kMostSlots = 256;

// Its work grows with the square of the count.
constexpr uint32_t kMostCount = 65536;
constexpr uint32_t kGrowsTo = 16384;

struct RankShape {
  uint32_t invocations;
  uint32_t rows;

  explicit RankShape(const Target& target)
      : invocations(
            target.invocations(target.settings("rank")["invocations"], 32 * target.device().lanes)),
        rows(target.settings("rank")["rows"].number(4)) {}
  uint32_t slots() const { return std::min(std::bit_floor(invocations), kMostSlots); }
};

// A band that ends where the slices fill the config's device ends later on a larger one.
uint64_t farthest_end(const Target& target) {
  const uint64_t stated = target.settings("rank")["up_to"].number();
  const bool fills =
      stated >= uint64_t{target.device().multiprocessors} * (RankShape(target).slots() - 1);
  return fills ? std::max<uint64_t>(stated, kGrowsTo) : stated;
}

// It fills the device, so many sorts in one call are better off side by side.
Value rank_max_count(const Target& target, const SortRequest& request) {
  const RankShape shape(target);
  const uint64_t turns = target.device().loop_iterations / (std::bit_width(shape.slots()) + 2);
  const uint64_t stated = target.settings("rank")["up_to"].number();
  const uint64_t sure = turns * shape.invocations * shape.rows;
  const auto end = [&](uint64_t count) { return std::min(count > 0 ? count : kMostCount, sure); };
  // Every workgroup reads the whole input, so the time holds only while all run at once. The config
  // answers for a device as large as its own.
  const Value& known = request.known_multiprocessors;
  const Value full_slices = known * (shape.slots() - 1);
  const Value most =
      select(known && known < target.device().multiprocessors, min(end(stated), full_slices),
             max(end(stated), min(end(farthest_end(target)), full_slices)));
  // Ties by value give it more words to compare, and cost its rivals little.
  return request.alone * select(request.order.ties_by_value, most / 2, most);
}

Range rank_band(const Target& target) {
  const Setting setting = target.settings("rank");
  return {setting["above"].number() + uint64_t{1}, farthest_end(target)};
}

void plan_rank(const Target& target, PlanBuilder& plan, const SortRequest& request,
               Scratch& /*scratch*/) {
  plan_rank_up_to(target, plan, request, request.count);
}

}  // namespace

void plan_rank_up_to(const Target& target, PlanBuilder& plan, const SortRequest& request,
                     const Value& most_count) {
  const RankShape shape(target);
  const uint32_t invocations = shape.invocations, rows = shape.rows, slots = shape.slots();
  const Value slice_keys = min(ceil_div(most_count, multiprocessors(target, plan)), slots - 1);
  const Value workgroups = ceil_div(most_count, slice_keys);

  const auto dispatch = [&](bool by_value) {
    const Macros macros = Macros()
                              .number("ROWS", rows)
                              .number("SLOTS", slots)
                              .choice("BY_VALUE", by_value)
                              .choice("ELEMENT_WORDS", by_value ? target.element.words()
                                                                : target.element.key_words());
    plan.dispatch(target.kernel("sort/rank/rank_sort.comp",
                                concat(invocations, "x", rows, by_value ? " by value" : ""),
                                invocations, macros),
                  workgroups,
                  request.arguments() + Arguments{{"keys_in", reads(request.in.keys)},
                                                  {"values_in", reads(request.in.values)},
                                                  {"keys_out", writes(request.out.keys)},
                                                  {"values_out", writes(request.out.values)},
                                                  {"most_count", most_count},
                                                  {"workgroups", workgroups}});
  };
  plan.when(!request.order.ties_by_value, [&] { dispatch(false); });
  if (target.element.value_bytes > 0)
    plan.when(request.order.ties_by_value, [&] { dispatch(true); });
}

const SortAlgorithm kRankSort{.name = "rank",
                              .family = nullptr,
                              .section = "rank",
                              .memory = SortAlgorithm::Memory::kOutOfPlace,
                              .max_count = rank_max_count,
                              .own_band = rank_band,
                              .plan = plan_rank};

}  // namespace hotsort::gen
