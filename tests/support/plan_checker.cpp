#include "tests/support/plan_checker.h"

#include <algorithm>
#include <set>

#include "gen/plan/encode.h"
#include "gen/support/error.h"
#include "tools/harness/plans.h"

namespace hotsort::test {
namespace {

using format::Input;
using gen::PlanBuilder;

constexpr Input kReadOnly[] = {
    Input::kKeysIn,          Input::kValuesIn, Input::kCountAddress, Input::kBegins,
    Input::kRowCountAddress, Input::kEnds,     Input::kRowLengths,   Input::kKeep,
    Input::kIndices};
constexpr Input kWritable[] = {Input::kKeysOut, Input::kValuesOut,    Input::kScratch,
                               Input::kTable,   Input::kPositionsOut, Input::kTotalOut,
                               Input::kGridOut};

struct Region {
  std::string_view kernel;
  std::string_view array;
  uint64_t begin;
  uint64_t end;
  bool writes;
  uint32_t share = 0;

  std::string name() const { return concat(kernel, ": ", array); }
  bool overlaps(const Region& other) const { return begin < other.end && other.begin < end; }
  bool contains(const Region& other) const { return begin <= other.begin && other.end <= end; }
};

// The plan's words, with push blocks in the order of the arguments, so that nothing is compiled.
std::string encode(const PlanBuilder& plan) {
  std::vector<gen::KernelSlot> slots(plan.kernels().size());
  for (const PlanBuilder::Step& step : plan.steps()) {
    if (step.kernel == PlanBuilder::kNone || !slots[step.kernel].push.empty()) continue;
    uint32_t offset = 0;
    for (const PlanBuilder::Word& word : step.push) {
      slots[step.kernel].push.push_back(
          {word.name, offset, word.high == PlanBuilder::kNone ? 4U : 8U});
      offset += slots[step.kernel].push.back().bytes;
    }
  }
  return gen::encode_plan(plan, slots).bytes();
}

format::Inputs with_addresses(format::Inputs inputs, bool in_place) {
  const auto place = [&](Input input) { inputs[input] = (static_cast<uint64_t>(input) + 1) << 40; };
  std::for_each(std::begin(kReadOnly), std::end(kReadOnly), place);
  std::for_each(std::begin(kWritable), std::end(kWritable), place);
  if (in_place) {
    inputs[Input::kKeysIn] = inputs[Input::kKeysOut];
    inputs[Input::kValuesIn] = inputs[Input::kValuesOut];
  }
  return inputs;
}

// One evaluation of a plan, followed step by step.
class Walk {
 public:
  Walk(const PlanBuilder& plan, const format::Inputs& inputs, uint64_t scratch_bytes)
      : plan_(plan), inputs_(inputs), values_(plan.graph().evaluate(inputs)) {
    arrays_.push_back(
        {"", "scratch", inputs[Input::kScratch], inputs[Input::kScratch] + scratch_bytes, true});
    for (const PlanBuilder::Touch& array : plan.caller_arrays()) {
      Region& region = arrays_.emplace_back(region_of(array, ""));
      for (const Input input : kWritable) region.writes |= inputs[input] == region.begin;
    }
  }

  // Every repeat takes a phase before any takes the next.
  void follow_all(const format::Plan& encoded) {
    const uint64_t repeats =
        inputs_[Input::kRepeat] > 0 ? std::max<uint64_t>(values_[plan_.repeats()], 1) : 1;
    if (repeats > std::max<uint64_t>(encoded.limit(Input::kRepeat), 1))
      throw Error("it has more repeats than it takes");
    std::vector<std::vector<uint64_t>> values = {values_};
    std::vector<tools::Evaluation> evaluations = {tools::evaluate_plan(encoded, inputs_)};
    for (format::Inputs inputs = inputs_; values.size() < repeats;) {
      ++inputs[Input::kRepeat];
      values.push_back(plan_.graph().evaluate(inputs));
      evaluations.push_back(tools::evaluate_plan(encoded, inputs));
      if (!std::ranges::equal(evaluations.front().dispatches, evaluations.back().dispatches, {},
                              &format::Dispatch::step, &format::Dispatch::step))
        throw Error("its repeats take different steps");
    }
    for (size_t step = 0; step < evaluations.front().dispatches.size(); ++step) {
      for (size_t repeat = 0; repeat < repeats; ++repeat) {
        format::Dispatch dispatch = evaluations[repeat].dispatches[step];
        if (repeat > 0) dispatch.barrier = format::Barrier::kNone;
        values_.swap(values[repeat]);
        follow(dispatch);
        values_.swap(values[repeat]);
      }
    }
  }

 private:
  void follow(const format::Dispatch& dispatch) {
    const char* kernel =
        dispatch.by_app ? "the app's kind" : plan_.kernels()[dispatch.kernel_slot].name.c_str();
    if (!dispatch.by_app && plan_.first_counts()[dispatch.kernel_slot] > inputs_[Input::kCount]) {
      throw Error(kernel, " runs below its first count");
    }
    if (*std::max_element(dispatch.grid, dispatch.grid + 3) > PlanBuilder::kMaxGridAxis) {
      throw Error(kernel, " has too large a grid");
    }
    if (dispatch.barrier != format::Barrier::kNone) since_barrier_.clear();
    if (dispatch.barrier == format::Barrier::kIndirect) since_indirect_barrier_.clear();

    std::vector<Region> touched;
    for (const PlanBuilder::Touch& touch : plan_.steps()[dispatch.step].touches) {
      const Region region = region_of(touch, kernel);
      if (region.begin == region.end) {
        check_loadable(region);
        continue;
      }
      check_bounds(region);
      check_hazards(region, touch.by_indirect_stage ? since_indirect_barrier_ : since_barrier_);
      touched.push_back(region);
    }
    since_barrier_.insert(since_barrier_.end(), touched.begin(), touched.end());
    since_indirect_barrier_.insert(since_indirect_barrier_.end(), touched.begin(), touched.end());
  }

  Region region_of(const PlanBuilder::Touch& touch, std::string_view kernel) const {
    const uint64_t begin = values_[touch.address];
    return {kernel, touch.name, begin, begin + values_[touch.bytes], touch.writes, touch.share};
  }

  void check_bounds(const Region& region) const {
    if (region.end - region.begin > uint64_t{1} << 32) throw Error(region.name(), " is past 4 GiB");
    for (const Region& array : arrays_) {
      if (array.contains(region) && (array.writes || !region.writes)) return;
    }
    throw Error(region.name(), " is outside the arrays that it may ",
                region.writes ? "write" : "read");
  }

  // Nothing is loaded from an empty array, but a driver may load there all the same. The runtime
  // leaves an address that lies in an array, and puts another array in the place of any other.
  void check_loadable(const Region& empty) const {
    // On images the runtime asks for scratch, to have an array.
    bool has_stand_in = plan_.operation() == format::Operation::kTopKImages;
    for (const Region& array : arrays_) {
      has_stand_in |= array.begin < array.end;
      const bool inside = array.begin <= empty.begin && empty.begin < array.end;
      // A buffer covers the whole of an array's last word.
      if (inside && empty.begin % 4 != 0) {
        throw Error(empty.name(), " is empty, and points at less than a word");
      }
    }
    if (!has_stand_in) throw Error(empty.name(), " is empty, and no array can stand in for it");
  }

  static void check_hazards(const Region& region, const std::vector<Region>& unfinished) {
    for (const Region& earlier : unfinished) {
      if (!earlier.overlaps(region) || (!earlier.writes && !region.writes)) continue;
      if (earlier.share != 0 && region.share != 0 && earlier.share != region.share) continue;
      throw Error("no barrier between ", earlier.name(), " and ", region.name());
    }
  }

  const PlanBuilder& plan_;
  const format::Inputs& inputs_;
  std::vector<uint64_t> values_;
  std::vector<Region> arrays_, since_barrier_, since_indirect_barrier_;
};

std::set<uint64_t> counts_to_check(const format::Plan& plan, const format::Inputs& inputs,
                                   uint64_t most) {
  std::set<uint64_t> counts = {0, most};
  for (const uint64_t first : tools::find_thresholds(plan, inputs, most)) {
    counts.insert({first - 1, first, std::min(first + 1, most)});
  }
  // Sizes change between thresholds too.
  for (uint64_t count = 1; count < most; count += count / 2 + 1) counts.insert(count);
  return counts;
}

}  // namespace

std::string check_plan(const PlanBuilder& plan, const format::Inputs& inputs, uint64_t max_count) {
  const std::string bytes = encode(plan);
  const format::Plan encoded(format::Words(bytes.data(), bytes.size() / 4));
  if (const format::Fault fault = encoded.check()) return fault.cause;

  const bool may_be_in_place = plan.operation() == format::Operation::kSort ||
                               plan.operation() == format::Operation::kSegmentedSort ||
                               plan.operation() == format::Operation::kScan;
  uint64_t least_scratch = 0;
  format::Inputs asked = inputs;
  for (const uint64_t count :
       counts_to_check(encoded, inputs, std::min(max_count, plan.max_count())))
    try {
      asked[Input::kCount] = count;
      const tools::Evaluation unplaced = tools::evaluate_plan(encoded, asked);
      if (!unplaced.refusal.empty()) continue;
      if (unplaced.scratch_bytes < least_scratch) throw Error("the scratch size shrinks");
      least_scratch = unplaced.scratch_bytes;
      for (const bool in_place : {false, may_be_in_place}) {
        format::Inputs placed = with_addresses(asked, in_place);
        placed[Input::kAlone] = encoded.limit(Input::kAlone);
        const tools::Evaluation evaluation = tools::evaluate_plan(encoded, placed);
        if (evaluation.scratch_bytes != least_scratch)
          throw Error("the scratch size depends on an address");
        Walk(plan, placed, evaluation.scratch_bytes).follow_all(encoded);
      }
    } catch (const Error& error) {
      return concat(plan.name(), ", count ", count, ": ", error.what());
    }
  return "";
}

}  // namespace hotsort::test
