#include "gen/sort/rank.h"

#include <algorithm>
#include <bit>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// A slice is ranked by comparing all its pairs, which is too slow beyond this.
constexpr uint32_t kMostSlots = 256;

void plan_rank_sort(const Target& target, PlanBuilder& plan, const SortRequest& request,
                    const Setting& setting) {
  const uint32_t invocations = target.invocations(setting["invocations"], 1024);
  const uint32_t rows = setting["rows"].number(4);
  const uint32_t slots = std::min(std::bit_floor(invocations), kMostSlots);
  const Value slice_keys = min(ceil_div(request.count, target.device().multiprocessors), slots - 1);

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
                  ceil_div(request.count, slice_keys),
                  request.arguments() + Arguments{{"keys_in", reads(request.keys_in)},
                                                  {"values_in", reads(request.values_in)},
                                                  {"keys_out", writes(request.keys_out)},
                                                  {"values_out", writes(request.values_out)},
                                                  {"slice_keys", slice_keys},
                                                  {"levels", ceil_log2(slice_keys + 1)}});
  };
  plan.when(!request.ties_by_value, [&] { dispatch(false); });
  if (target.element.value_bytes > 0) plan.when(request.ties_by_value, [&] { dispatch(true); });
}

}  // namespace

void plan_rank_sort_or(const Target& target, PlanBuilder& plan, const SortRequest& request,
                       const Value& allowed, const std::function<void()>& otherwise) {
  const Setting setting = target.settings(kRankSection);
  const uint32_t above = setting["above"].number(0), up_to = setting["up_to"].number(0);
  if (up_to <= above) return otherwise();
  // Ties by value give it more words to compare, and cost its rivals little.
  const Value most = select(request.ties_by_value, up_to / 2, up_to);
  const Value ranked = allowed && request.count > above && request.count <= most;
  plan.when(ranked, [&] { plan_rank_sort(target, plan, request, setting); });
  plan.when(!ranked, otherwise);
}

}  // namespace hotsort::gen
