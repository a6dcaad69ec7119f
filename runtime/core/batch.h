// The problems of one API call. With no heap to keep them in, each is worked out again whenever it
// is needed, and only the latest is held.
#pragma once

#include "runtime/core/call.h"

namespace hotsort::runtime {

class Batch {
 public:
  // `problems` is an array of structs that begin with their size. Only size() needs no backend.
  Batch(const Sorter& sorter, const Translator& translator, const Backend& backend, uint32_t count,
        const void* problems);

  uint32_t count() const { return count_; }
  Reporter reporter_for(uint32_t index) const;

  // Checks what depends on no address, and finds the scratch to ask for.
  HotSortResult size(uint32_t index, VkDeviceSize& bytes);
  // Checks all but the problem's independence of the others.
  HotSortResult check(uint32_t index);

  // The rest take a problem that passed.
  // Its arrays with their addresses, but for scratch, whose size would take the plan's evaluation.
  // Returns the scratch that is offered, with its address too.
  Array locate(uint32_t index, Call& call) const;
  // Evaluates its plan, unless it is held already. The scratch in use is then its last array.
  const Call& hold(uint32_t index);
  // Makes the addresses of one of its dispatches those that the kernel takes.
  HotSortResult bind(const Reporter& reporter, format::Dispatch& dispatch, Slots& slots) const;
  // Those of the problem that is held. Repeats count from 1.
  uint32_t repeats() const { return repeats_; }
  format::LiveDispatches dispatches(uint32_t repeat);

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  HotSortResult translate(const Reporter& reporter, uint32_t index, Call& call) const;
  void find(Array& array) const;
  HotSortResult check_understood(const Reporter& reporter, const Call& call) const;
  HotSortResult check_dispatches(const Reporter& reporter, format::LiveDispatches live) const;
  uint64_t scratch_bytes() const { return values_[ready_.plan.scratch_value]; }

  const Sorter& sorter_;
  const Translator& translator_;
  const Backend& backend_;
  const ReadyPlan& ready_;
  uint32_t count_;
  const unsigned char* problems_;

  uint32_t held_ = kNone;  // The problem that these belong to.
  uint32_t repeats_ = 1;
  Call call_;
  format::Values values_;
};

}  // namespace hotsort::runtime
