#include "runtime/core/batch.h"

#include <bit>

#include "runtime/core/arrays.h"
#include "runtime/core/slots.h"

namespace hotsort::runtime {
namespace {

uint32_t size_of(const unsigned char* problem) {
  uint32_t size = 0;
  if (problem != nullptr) std::memcpy(&size, problem, sizeof size);
  return size;
}

bool has_indirect(format::LiveDispatches live) {
  for (format::Dispatch dispatch; live.next(dispatch);) {
    if (dispatch.indirect) return true;
  }
  return false;
}

const char* constant_of(format::Operation operation) {
  using format::Operation;
  switch (operation) {
    case Operation::kSort: return "HOTSORT_OPERATION_SORT";
    case Operation::kSegmentedSort: return "HOTSORT_OPERATION_SEGMENTED_SORT";
    case Operation::kRunTable: return "HOTSORT_OPERATION_RUN_TABLE";
    case Operation::kTopK: return "HOTSORT_OPERATION_TOP_K";
    case Operation::kTopKImages: return "HOTSORT_OPERATION_TOP_K_IMAGES";
    case Operation::kJobs: return "HOTSORT_OPERATION_JOBS";
    case Operation::kScan: return "HOTSORT_OPERATION_SCAN";
    case Operation::kSelect: return "HOTSORT_OPERATION_SELECT";
    case Operation::kGather: return "HOTSORT_OPERATION_GATHER";
    case Operation::kUnique: return "HOTSORT_OPERATION_UNIQUE";
    case Operation::kSelfTest:
    case Operation::kEnd: break;
  }
  return "the self-test";
}

}  // namespace

Batch::Batch(const Sorter& sorter, const Translator& translator, const Backend& backend,
             uint32_t count, const void* problems)
    : sorter_(sorter),
      translator_(translator),
      backend_(backend),
      ready_(sorter.ready(translator.operation)),
      count_(count),
      problems_(static_cast<const unsigned char*>(problems)) {}

Reporter Batch::reporter_for(uint32_t index) const {
  return {sorter_.reporter.callback, sorter_.reporter.user, count_ > 1 ? int64_t{index} : -1};
}

HotSortResult Batch::translate(const Reporter& reporter, uint32_t index, Call& call) const {
  const unsigned char* problem = problems_ + size_t{index} * size_of(problems_);
  if (size_of(problem) != size_of(problems_)) {
    return reporter.fail(kInvalid, "Its size differs from the first problem's.");
  }
  call.inputs[Input::kAlone] = count_ == 1 && ready_.plan.limit(Input::kAlone) > 0;
  call.inputs[Input::kRepeat] = ready_.plan.limit(Input::kRepeat) > 0;
  if (sorter_.abilities.multiprocessors <= ready_.plan.limit(Input::kMultiprocessors)) {
    call.inputs[Input::kMultiprocessors] = sorter_.abilities.multiprocessors;
  }
  return translator_.translate(sorter_, reporter, problem, call);
}

HotSortResult Batch::check_understood(const Reporter& reporter, const Call& call) const {
  const Input input = ready_.plan.misunderstood(call.inputs);
  if (input == Input::kEnd) return HOTSORT_SUCCESS;
  if (ready_.plan.limit(input) == 0) {
    return reporter.fail(
        HOTSORT_ERROR_NOT_IN_BUNDLE,
        "The bundle does not know of %s; regenerate it with this release's hotsort-gen.",
        format::describe(input));
  }
  return reporter.fail(HOTSORT_ERROR_NOT_IN_BUNDLE, "The bundle takes up to %llu for %s, not %llu.",
                       Long(ready_.plan.limit(input)), format::describe(input),
                       Long(call.inputs[input]));
}

HotSortResult Batch::size(uint32_t index, VkDeviceSize& bytes) {
  const Reporter reporter = reporter_for(index);
  if (ready_.plan.words.size() == 0) {
    return reporter.fail(kInvalid, "The sorter was made without %s among its operations.",
                         constant_of(translator_.operation));
  }
  held_ = kNone;
  HOTSORT_TRY(translate(reporter, index, call_ = Call()));
  HOTSORT_TRY(check_array_sizes(reporter, call_));
  if (call_.inputs[Input::kCount] > sorter_.max_count) {
    return reporter.fail(kInvalid, "The count is %llu, but the sorter's max_count is %u.",
                         Long(call_.inputs[Input::kCount]), sorter_.max_count);
  }
  HOTSORT_TRY(check_understood(reporter, call_));
  ready_.plan.evaluate(call_.inputs, values_);
  if (const char* refusal = ready_.plan.refusal(values_)) {
    return reporter.fail(kInvalid, "%s", refusal);
  }
  bytes = scratch_bytes() > 0 ? scratch_bytes() : call_.stand_in_bytes;
  return HOTSORT_SUCCESS;
}

HotSortResult Batch::check(uint32_t index) {
  const Reporter reporter = reporter_for(index);
  VkDeviceSize asked_bytes = 0;
  HOTSORT_TRY(size(index, asked_bytes));
  // Recording holds it too, so the steps that are checked are those that are recorded.
  hold(index);
  HOTSORT_TRY(check_arrays(reporter, call_, sorter_.binds));
  if (scratch_bytes() > 0 && call_.scratch.buffer == VK_NULL_HANDLE &&
      (call_.scratch_names_buffer || has_indirect(dispatches(1)))) {
    return reporter.fail(kInvalid, "This request's %s must name its buffer.", call_.scratch_name);
  }
  HOTSORT_TRY(check_understood(reporter, call_));
  for (uint32_t repeat = repeats(); repeat > 0; --repeat)
    HOTSORT_TRY(check_dispatches(reporter, dispatches(repeat)));
  return HOTSORT_SUCCESS;
}

HotSortResult Batch::check_dispatches(const Reporter& reporter, format::LiveDispatches live) const {
  for (format::Dispatch dispatch; live.next(dispatch);) {
    const bool grid_in_scratch =
        call_.scratch.buffer != VK_NULL_HANDLE && dispatch.grid_offset % 4 == 0 &&
        dispatch.grid_offset < scratch_bytes() && scratch_bytes() - dispatch.grid_offset >= 12;
    if (dispatch.kernel_slot >= (dispatch.by_app ? call_.kinds.count : ready_.ready_kernels) ||
        (dispatch.indirect && !grid_in_scratch)) {
      return reporter.fail(format::Fault::damaged("a step lacks its kernel or its grid"));
    }
    if (Slots slots; sorter_.binds) HOTSORT_TRY(bind(reporter, dispatch, slots));
    for (uint32_t axis = 0; axis < 3; ++axis) {
      if (dispatch.grid[axis] <= sorter_.abilities.grid[axis]) continue;
      return reporter.fail(HOTSORT_ERROR_DEVICE_UNFIT,
                           "A step needs %llu workgroups, but maxComputeWorkGroupCount[%u] is %u.",
                           Long(dispatch.grid[axis]), axis, sorter_.abilities.grid[axis]);
    }
  }
  return HOTSORT_SUCCESS;
}

HotSortResult Batch::bind(const Reporter& reporter, format::Dispatch& dispatch,
                          Slots& slots) const {
  if (dispatch.by_app) return HOTSORT_SUCCESS;
  const PushLayout& push = ready_.push[dispatch.kernel_slot];
  if (sorter_.binds)
    return fill_slots(reporter, sorter_.abilities, call_, push.slot_masks, dispatch, slots);
  give_stand_ins(call_, push.addresses, dispatch);
  return HOTSORT_SUCCESS;
}

void Batch::find(Array& array) const {
  if (sorter_.binds) array.buffer = std::bit_cast<uint64_t>(array.memory.buffer);
  array.address =
      sorter_.binds ? array.memory.offset : backend_.address_of(backend_.self, array.memory);
}

Array Batch::locate(uint32_t index, Call& call) const {
  translate(Reporter{}, index, call);
  for (Array& array : std::span(call.list, call.array_count)) {
    find(array);
    call.inputs[array.input] = call.in_plan(array);
  }
  Array scratch{call.scratch_name, call.scratch, Input::kScratch, 0, HOTSORT_SCRATCH_ALIGNMENT};
  if (call.scratch.bytes > 0) find(scratch);
  return scratch;
}

const Call& Batch::hold(uint32_t index) {
  if (held_ == index) return call_;
  held_ = index;
  Array scratch = locate(index, call_ = Call());
  if (ready_.plan.limit(Input::kScratch) > 0)
    call_.inputs[Input::kScratch] = call_.in_plan(scratch);
  ready_.plan.evaluate(call_.inputs, values_);
  repeats_ = ready_.plan.repeats(values_);
  const bool needed = scratch_bytes() > 0;
  const uint64_t offered = call_.scratch.bytes;
  const uint64_t spare = offered < call_.stand_in_bytes ? offered : call_.stand_in_bytes;
  scratch.bytes = needed ? scratch_bytes() : spare;
  scratch.use = needed ? Use::kWritten : Use::kRead;
  call_.add(scratch);
  return call_;
}

format::LiveDispatches Batch::dispatches(uint32_t repeat) {
  uint64_t& held_repeat = call_.inputs[Input::kRepeat];
  if (held_repeat != 0 && held_repeat != repeat) {
    held_repeat = repeat;
    ready_.plan.evaluate(call_.inputs, values_);
  }
  return {ready_.plan, values_};
}

}  // namespace hotsort::runtime
