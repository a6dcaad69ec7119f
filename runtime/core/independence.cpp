// The exact check is a sweep over all arrays by rising address: an array collides with an earlier
// one only if it collides with the one that reaches furthest, or the written one that does.
//
// There is no heap to sort the arrays in. So each pass over the problems selects the next
// thousand starts, which takes no evaluation of a plan.
#include "runtime/core/independence.h"

#include <algorithm>

#include "runtime/core/arrays.h"

namespace hotsort::runtime {
namespace {

Position begin_of(const Array& array) { return {array.buffer, array.address}; }
Position end_of(const Array& array) { return {array.buffer, array.end()}; }

struct Start {
  Position at;
  uint32_t problem;
  uint32_t array;

  // In place, an output comes just before its input. So the input cannot hide another problem's
  // array from it by reaching further.
  bool operator<(const Start& other) const {
    if (at.buffer != other.at.buffer || at.address != other.at.address) return at < other.at;
    return problem != other.problem ? problem < other.problem : array > other.array;
  }
};

// The least of the starts that it is offered, from `first` on.
class Window {
 public:
  // No problem has so high an index.
  static constexpr Start kEnd{{UINT64_MAX, UINT64_MAX}, UINT32_MAX, 0};

  explicit Window(const Start& first) : first_(first) {}

  void offer(const Start& start) {
    if (start < first_ || !(start < next_)) return;
    starts_[size_++] = start;
    if (size_ < kRoom) return;
    size_ = kRoom - kRoom / 16;
    std::nth_element(starts_, starts_ + size_, starts_ + kRoom);
    next_ = starts_[size_];
  }
  std::span<const Start> sorted() {
    std::sort(starts_, starts_ + size_);
    return {starts_, size_};
  }
  // The least start that it left out, or kEnd.
  Start next() const { return next_; }

 private:
  static constexpr uint32_t kRoom = 1024;  // More would take less time, and more stack.

  Start first_;
  Start next_ = kEnd;
  uint32_t size_ = 0;
  Start starts_[kRoom];
};

struct Owned {
  Array array = {};
  uint32_t problem = 0;
};

// Scratch that is offered but not used is an array of no bytes.
Owned find_array(Batch& batch, const Start& start) {
  Call located;
  batch.locate(start.problem, located);
  const Call& call = start.array < located.array_count ? located : batch.hold(start.problem);
  return {call.list[start.array], start.problem};
}

HotSortResult check_apart(const Batch& batch, const Owned& a, const Owned& b) {
  if (a.problem == b.problem || !collide(a.array, b.array)) return HOTSORT_SUCCESS;
  const Owned& earlier = a.problem < b.problem ? a : b;
  const Owned& later = a.problem < b.problem ? b : a;
  return batch.reporter_for(later.problem)
      .fail(kInvalid, "%s overlaps %s of problem %u.", later.array.name, earlier.array.name,
            earlier.problem);
}

}  // namespace

bool Footprint::add(const Call& call) {
  bool clear = true;
  for (const Array& array : call.arrays()) {
    for (const Span& span : spans_) {
      clear &= !(span.written || array.use == Use::kWritten) || !(begin_of(array) < span.end) ||
               !(span.begin < end_of(array));
    }
  }
  for (const Array& array : call.arrays()) {
    Span& span = spans_[static_cast<uint32_t>(array.input)];
    if (span.end.address == 0 || begin_of(array) < span.begin) span.begin = begin_of(array);
    if (span.end < end_of(array)) span.end = end_of(array);
    span.written |= array.use == Use::kWritten;
  }
  return clear;
}

HotSortResult check_independence(Batch& batch) {
  Owned furthest, furthest_written;
  Call call;
  for (Start first{{}, 0, UINT32_MAX}; first < Window::kEnd;) {
    Window window(first);
    for (uint32_t problem = 0; problem < batch.count(); ++problem) {
      call.array_count = 0;  // Only its arrays are wanted, and clearing the rest is slow.
      const Position scratch = begin_of(batch.locate(problem, call));
      if (call.scratch.bytes > 0) window.offer({scratch, problem, call.array_count});
      for (uint32_t array = 0; array < call.array_count; ++array) {
        window.offer({begin_of(call.list[array]), problem, array});
      }
    }
    for (const Start& start : window.sorted()) {
      const Owned next = find_array(batch, start);
      HOTSORT_TRY(check_apart(batch, next, furthest_written));
      HOTSORT_TRY(check_apart(batch, next, furthest));
      if (end_of(furthest.array) < end_of(next.array)) furthest = next;
      if (next.array.use == Use::kWritten) furthest_written = next;  // No two of them overlap.
    }
    first = window.next();
  }
  return HOTSORT_SUCCESS;
}

}  // namespace hotsort::runtime
