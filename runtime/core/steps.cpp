#include "runtime/core/steps.h"

#include "runtime/core/independence.h"

namespace hotsort::runtime {
namespace {

using format::Barrier;

HotSortResult check(Batch& batch) {
  Footprint footprint;
  bool in_order = true;
  for (uint32_t index = 0; index < batch.count(); ++index) {
    HOTSORT_TRY(batch.check(index));
    in_order = in_order && footprint.add(batch.hold(index));
  }
  return in_order ? HOTSORT_SUCCESS : check_independence(batch);
}

// A phase is what lies between two barriers. All problems go through each phase together. Returns
// the barrier that they need before their next phase, if any has one.
Barrier give_phase(Batch& batch, const Backend& backend, uint32_t phase) {
  Barrier next = Barrier::kNone;
  Slots slots;
  for (uint32_t index = 0; index < batch.count(); ++index) {
    const Call& call = batch.hold(index);
    for (uint32_t repeat = 1; repeat <= batch.repeats(); ++repeat) {
      uint32_t reached = 0;
      format::Dispatch dispatch;
      for (format::LiveDispatches live = batch.dispatches(repeat); live.next(dispatch);) {
        if (dispatch.barrier != Barrier::kNone && ++reached > phase) {
          if (dispatch.barrier > next) next = dispatch.barrier;
          break;
        }
        if (reached < phase) continue;
        batch.bind(Reporter{}, dispatch, slots);  // The check has found that it can.
        backend.dispatch(backend.self, dispatch, call, slots);
      }
    }
  }
  return next;
}

}  // namespace

HotSortResult scratch_bytes(const Sorter* sorter, const Translator& translator, const void* problem,
                            VkDeviceSize* bytes) {
  if (sorter == nullptr) return kInvalid;
  HOTSORT_TRY(check_given(sorter->reporter, bytes != nullptr, "The argument bytes"));
  return Batch(*sorter, translator, {}, 1, problem).size(0, *bytes);
}

HotSortResult give_steps(const Sorter& sorter, const Translator& translator, const Backend& backend,
                         uint32_t problem_count, const void* problems, uint32_t rounds) {
  Batch batch(sorter, translator, backend, problem_count, problems);
  HOTSORT_TRY(check(batch));
  for (uint32_t round = 0; round < rounds; ++round) {
    if (round > 0) backend.barrier(backend.self, Barrier::kCompute);
    for (uint32_t phase = 0;; ++phase) {
      const Barrier next = give_phase(batch, backend, phase);
      if (next == Barrier::kNone) break;
      backend.barrier(backend.self, next);
    }
  }
  return HOTSORT_SUCCESS;
}

}  // namespace hotsort::runtime
