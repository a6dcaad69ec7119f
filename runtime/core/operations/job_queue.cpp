// A job queue's memory is its plan's scratch. The plan is the reset or one round, as asked.
#include "runtime/core/operations/operations.h"

namespace hotsort::runtime {
namespace {

constexpr uint32_t kSortFlags = HOTSORT_SORT_DESCENDING | HOTSORT_SORT_TIES_BY_VALUE;

HotSortResult translate_sorts(const Sorter& sorter, const Reporter& reporter,
                              const HotSortJobQueue& queue, Call& call) {
  if (queue.sort_flags & ~kSortFlags) {
    return reporter.fail(kInvalid,
                         "A job queue's sort_flags take only descending order and ties by value, "
                         "not 0x%X.",
                         queue.sort_flags);
  }
  if (queue.round_sort_count < queue.max_sort_count) {
    return reporter.fail(kInvalid, "round_sort_count is %u, so a sort of %u could never run.",
                         queue.round_sort_count, queue.max_sort_count);
  }
  call.inputs[Input::kCount] = queue.max_sort_count;
  call.inputs[Input::kRoundCount] = queue.round_sort_count;
  call.inputs[Input::kDescending] = (queue.sort_flags & HOTSORT_SORT_DESCENDING) != 0;
  call.inputs[Input::kTiesByValue] =
      (queue.sort_flags & HOTSORT_SORT_TIES_BY_VALUE) != 0 && sorter.value_bytes > 0;
  HOTSORT_TRY(translate_key_type(sorter, reporter, queue.key_type, call));
  call.inputs[Input::kNumpyOrder] = 0;  // Its sorts keep the total order.
  return HOTSORT_SUCCESS;
}

HotSortResult translate_queue(const Sorter& sorter, const Reporter& reporter, const void* problem,
                              Call& call) {
  HotSortJobQueue queue;
  HOTSORT_TRY(read_sized(reporter, "HotSortJobQueue", problem,
                         HOTSORT_SIZE_THROUGH(HotSortJobQueue, user), &queue, sizeof queue));
  HOTSORT_TRY(check_reserved(reporter, "HotSortJobQueue", queue.reserved));
  if (queue.job_count == 0) return reporter.fail(kInvalid, "The queue's job_count is 0.");
  HOTSORT_TRY(translate_sorts(sorter, reporter, queue, call));
  call.inputs[Input::kJobCount] = queue.job_count;
  call.inputs[Input::kEventCount] = queue.event_count;
  call.inputs[Input::kArgumentBytes] = queue.argument_bytes;
  call.inputs[Input::kKindCount] = queue.kind_count;
  call.inputs[Input::kGridLimitX] = sorter.abilities.grid[0];
  call.inputs[Input::kGridLimitY] = sorter.abilities.grid[1];
  call.inputs[Input::kGridLimitZ] = sorter.abilities.grid[2];
  call.scratch = queue.memory;
  call.scratch_name = "memory";
  call.scratch_names_buffer = true;
  if (queue.bind_kind != nullptr) call.kinds = {queue.kind_count, queue.bind_kind, queue.user};
  return HOTSORT_SUCCESS;
}

HotSortResult translate_reset(const Sorter& sorter, const Reporter& reporter, const void* problem,
                              Call& call) {
  call.inputs[Input::kReset] = 1;
  return translate_queue(sorter, reporter, problem, call);
}

HotSortResult translate_round(const Sorter& sorter, const Reporter& reporter, const void* problem,
                              Call& call) {
  HOTSORT_TRY(translate_queue(sorter, reporter, problem, call));
  if (call.kinds.count == call.inputs[Input::kKindCount]) return HOTSORT_SUCCESS;
  return reporter.fail(kInvalid, "The queue has %llu kinds, but no bind_kind.",
                       Long(call.inputs[Input::kKindCount]));
}

}  // namespace

const Translator kJobQueueReset{format::Operation::kJobs, translate_reset};
const Translator kJobQueueRound{format::Operation::kJobs, translate_round};

}  // namespace hotsort::runtime
