// Scan, select and unique: the prefix sum, over words, over flags and over changes of key.
#include "gen/operations/operations.h"
#include "gen/operations/prefix_sum.h"

namespace hotsort::gen {

using format::Input;

void plan_scan(Target& target) {
  PlanBuilder& plan = target.add_plan(format::Operation::kScan, "scan", UINT32_MAX / 4);
  const Array words = plan.array(Input::kKeysIn, plan.count() * 4);
  const Array sums = plan.array(Input::kKeysOut, plan.count() * 4);
  plan_prefix_sum(
      target, plan,
      read_prefix_sum_settings(target, target.settings("scan", 1), 1, /*row_multiple=*/4),
      {.name = "words",
       .macros = element_macros({}),
       .arguments = {{"words_in", reads(words)},
                     {"sums_out", writes(sums)},
                     {"inclusive", plan.flag(Input::kInclusive)}},
       .has_output = 0,
       .in_place = words.address == sums.address});
}

void plan_select(Target& target) {
  const ElementWidth element = target.element;
  PlanBuilder& plan = target.add_plan(format::Operation::kSelect, "select", element.max_count());
  const Value count = plan.count();
  const Value keys = !plan.flag(Input::kNoKeyOutput);
  const Value values = !plan.flag(Input::kNoValues);
  const Value positions = plan.flag(Input::kPositions);
  const Value key_bytes = keys * count * element.key_bytes();
  const Value value_bytes = values * count * element.value_bytes;
  plan_prefix_sum(
      target, plan,
      read_prefix_sum_settings(target, target.settings("select", element.words()), element.words()),
      {.name = "flags",
       .macros = element_macros(element),
       .arguments = {{"keep", reads(plan.array(Input::kKeep, count * 4))},
                     {"keys_in", reads(plan.array(Input::kKeysIn, key_bytes))},
                     {"keys_out", writes(plan.array(Input::kKeysOut, key_bytes))},
                     {"values_in", reads(plan.array(Input::kValuesIn, value_bytes))},
                     {"values_out", writes(plan.array(Input::kValuesOut, value_bytes))},
                     {"positions_out",
                      writes(plan.array(Input::kPositionsOut, positions * count * 4))},
                     {"takes_keys", keys},
                     {"takes_values", values},
                     {"takes_positions", positions}},
       .has_output = 0});
}

void plan_unique(Target& target) {
  const ElementWidth key{target.element.key_bits};
  PlanBuilder& plan = target.add_plan(format::Operation::kUnique, "unique", key.max_count());
  const Value count = plan.count();
  const Value keys = !plan.flag(Input::kNoKeyOutput);
  const Value boundaries = plan.flag(Input::kPositions);
  const Value key_bytes = count * key.key_bytes();
  // The single pass holds the keys of two tiles.
  plan_prefix_sum(
      target, plan,
      read_prefix_sum_settings(target, target.settings("unique", key.words()), 2 * key.words()),
      {.name = "changes",
       .macros = element_macros(key),
       .arguments = {{"keys_in", reads(plan.array(Input::kKeysIn, key_bytes))},
                     {"keys_out", writes(plan.array(Input::kKeysOut, keys * key_bytes))},
                     {"positions_out",
                      writes(plan.array(Input::kPositionsOut, boundaries * (count + 1) * 4))},
                     {"takes_keys", keys},
                     {"takes_positions", boundaries},
                     {"ignored_low_bits", plan.input(Input::kIgnoredLowBits, key.key_bits)},
                     {"ignored_high_bits", plan.input(Input::kIgnoredHighBits, key.key_bits)}},
       .has_output = boundaries});
}

}  // namespace hotsort::gen
