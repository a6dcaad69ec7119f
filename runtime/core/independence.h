// No problem of a call may write memory that another one uses.
#pragma once

#include "runtime/core/batch.h"

namespace hotsort::runtime {

// Where a byte lies, in one order for all memory.
struct Position {
  uint64_t buffer = 0;
  uint64_t address = 0;

  bool operator<(const Position& other) const {
    return buffer != other.buffer ? buffer < other.buffer : address < other.address;
  }
};

// The span of addresses that the problems so far use, for each kind of array. A problem that stays
// clear of these spans is independent of them, as all are that lie in order.
class Footprint {
 public:
  // Returns whether it stayed clear.
  bool add(const Call& call);

 private:
  struct Span {
    Position begin;
    Position end;
    bool written = false;
  };
  Span spans_[static_cast<uint32_t>(Input::kEnd)];
};

// The exact check, for problems in any order. Each must have passed Batch::check.
HotSortResult check_independence(Batch& batch);

}  // namespace hotsort::runtime
