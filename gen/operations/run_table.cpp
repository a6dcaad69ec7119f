// The run table: one step clears it, and one adds the runs. It needs no scratch.
#include "gen/operations/operations.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

using format::Input;

constexpr uint64_t kMaxFieldBits = 24;
constexpr uint64_t kColumns = 4;

Arguments halves(const std::string& name, const Value& bits) {
  return {{name + "_low", bits & UINT32_MAX}, {name + "_high", bits >> 32}};
}

Arguments tests(PlanBuilder& plan) {
  const auto bits = [&](Input input) { return plan.input(input, UINT64_MAX); };
  // No key has a 1 under an empty mask.
  const Value matches = plan.flag(Input::kMatches);
  return halves("match_mask", select(matches, bits(Input::kMatchMask), 0)) +
         halves("match_value", select(matches, bits(Input::kMatchValue), 1)) +
         halves("same_mask", bits(Input::kSameMask)) +
         halves("differ_mask", bits(Input::kDifferMask));
}

}  // namespace

void plan_run_table(Target& target) {
  const ElementWidth element = target.element;
  const Setting settings = target.settings("runs", element.key_words());
  const uint32_t invocations = target.invocations(settings["invocations"], 256);
  const uint32_t rows = settings["rows"].number(8 / element.key_words());
  const uint64_t tile = uint64_t{invocations} * rows;
  const auto kernel = [&](const char* path) {
    return target.kernel(path, "", invocations, Macros().number("ROWS", rows));
  };

  PlanBuilder& plan =
      target.add_plan(format::Operation::kRunTable, "runs", UINT32_MAX / element.key_bytes());
  const Value count = plan.count();
  const Value on_device = plan.flag(Input::kCountOnDevice);
  const Value low_bit = plan.input(Input::kIgnoredLowBits, element.key_bits);
  const Value field_bits =
      element.key_bits - plan.input(Input::kIgnoredHighBits, element.key_bits) - low_bit;
  plan.refuse_when(field_bits > kMaxFieldBits,
                   concat("A run table's field has at most ", kMaxFieldBits, " bits."));
  const Value table_words = kColumns << field_bits;
  const Array table = plan.array(Input::kTable, table_words * 4);
  const Array keys = plan.array(Input::kKeysIn, count * element.key_bytes());
  const Array count_word = plan.array(Input::kCountAddress, on_device * 4);

  plan.dispatch(kernel("runs/clear_table.comp"), ceil_div(table_words, tile),
                {{"table", writes(table)}, {"table_words", table_words}});
  plan.when(count > 0, [&] {
    plan.barrier();
    plan.dispatch(kernel("runs/add_runs.comp"), ceil_div(count, tile),
                  tests(plan) + Arguments{{"count_address", reads(count_word)},
                                          {"count", count},
                                          {"count_on_device", on_device},
                                          {"keys", reads(keys)},
                                          {"table", writes(table)},
                                          {"low_bit", low_bit},
                                          {"field_ones", (1 << field_bits) - 1}});
  });
}

}  // namespace hotsort::gen
