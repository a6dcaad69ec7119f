// Gather: one dispatch, which moves elements in the widest units that their size and addresses
// allow. docs/scan.md says when it sweeps the input.
#include <algorithm>

#include "gen/operations/operations.h"
#include "gen/operations/prefix_sum.h"

namespace hotsort::gen {
namespace {

// Every window costs a test of each index, and a round trip to memory.
constexpr uint32_t kMostWindows = 16;
// Larger elements use their cache lines well enough.
constexpr uint32_t kMostSweptWords = 2;
// A sweep needs an index for so many words of the input, or few would share a line.
constexpr uint32_t kWordsForIndex = 16;

}  // namespace

void plan_gather(Target& target) {
  using format::Input;
  constexpr uint64_t kMaxWords = UINT32_MAX / 4;
  const Setting settings = target.config.root["gather"];
  const uint32_t invocations = target.invocations(settings["invocations"], 128);
  const uint32_t rows = settings["rows"].number(4);
  const uint32_t per_multiprocessor = settings["workgroups_per_multiprocessor"].number(16);
  const Setting sweep = settings["sweep"];
  const uint32_t sweep_words = sweep.present() ? (sweep["words"].number(16) + 1) / 2 * 2 : 0;
  const uint32_t window_words = sweep["window_bytes"].number(4 << 20) / 4;

  PlanBuilder& plan = target.add_plan(format::Operation::kGather, "gather", kMaxWords);
  const Value count = plan.count();
  const Value on_device = plan.flag(Input::kCountOnDevice);
  const Value element_words = plan.input(Input::kElementWords, kMaxWords);
  const Value input_count = plan.input(Input::kInputCount, kMaxWords);
  plan.refuse_when(max(count, input_count) * element_words > kMaxWords,
                   "A gather's arrays must be under 4 GiB.");
  const Array in = plan.array(Input::kKeysIn, input_count * element_words * 4);
  const Array out = plan.array(Input::kKeysOut, count * element_words * 4);
  const Array indices = plan.array(Input::kIndices, count * 4);
  const Array count_word = plan.array(Input::kCountAddress, on_device * 4);

  const Value low_bits = in.address | out.address | element_words * 4;
  const Value unit_words = select(low_bits % 16 == 0, 4, select(low_bits % 8 == 0, 2, 1));
  const Value element_units = element_words / unit_words;
  const Value input_words = input_count * element_words;
  const Value may_sweep = sweep_words != 0 && element_words <= kMostSweptWords &&
                          input_words > 2 * uint64_t{window_words};
  const Value sweep_above = select(may_sweep, input_words / kWordsForIndex, UINT32_MAX);
  const Value window_units =
      ceil_div(max(ceil_div(input_words, kMostWindows), window_words), unit_words);

  const Value swept_tiles =
      ceil_div(count * element_words, uint64_t{invocations} * std::max(sweep_words, 1U));
  const Value tiles = select(!on_device && count > sweep_above, swept_tiles,
                             ceil_div(count * element_units, uint64_t{invocations} * rows));
  const Value iterations = max(tiles, may_sweep * swept_tiles * (kMostWindows + 1));
  // The grid is never folded. With a count on the device, most of a grid for the capacity may idle.
  const Value filling = max(multiprocessors(target, plan) * per_multiprocessor,
                            ceil_div(iterations, target.device().loop_iterations / 2));
  const Value workgroups =
      min(select(on_device, min(tiles, filling), tiles), PlanBuilder::kMaxGridAxis);
  plan.when(count > 0, [&] {
    plan.dispatch(
        target.kernel("gather/gather.comp", "", invocations,
                      element_macros({}).number("ROWS", rows).choice("SWEEP_WORDS", sweep_words)),
        workgroups,
        {{"count_address", reads(count_word)},
         {"elements_in", reads(in)},
         {"indices", reads(indices)},
         {"elements_out", writes(out)},
         {"count", count},
         {"count_on_device", on_device},
         {"input_count", input_count},
         {"unit_words", unit_words},
         {"element_units", element_units},
         {"workgroups", workgroups},
         {"sweep_above", sweep_above},
         {"window_units", window_units}});
  });
}

}  // namespace hotsort::gen
