// The memory rules: sizes, alignment and overlap.
#pragma once

#include "runtime/vulkan/call.h"

namespace hotsort::runtime {

// Kernels may compute offsets in 32 bits, so each array stays under 4 GiB.
HotSortResult check_array_sizes(const Reporter& reporter, const Call& call);

uint64_t address_of(const Device& device, const HotSortMemory& memory);

// Sets each array's address, and the input that it names.
void find_addresses(const Device& device, Call& call);

// The same, and refuses an array that is absent, short, misaligned or overlapping.
HotSortResult resolve_arrays(const Reporter& reporter, const Device& device, Call& call);

// A driver may load through an address even in a branch that is not taken, as lavapipe does from
// Mesa 26 on. So each address in `dispatch` that points at none of the call's arrays, being that of
// an empty or absent one, gives way to a stand-in: the largest array. The plan has decided
// everything by then. `push_addresses` has a bit for each push word at which an address begins.
void give_stand_ins(const Call& call, uint32_t push_addresses, format::Dispatch& dispatch);

struct Collision {
  const Array* first = nullptr;
  const Array* second = nullptr;
  explicit operator bool() const { return first != nullptr; }
};

// Two arrays, one of each call, that overlap although one of them is written.
Collision find_collision(const Call& first, const Call& second);

// The span of addresses that earlier problems use, for each kind of array. Problems laid out in
// order stay clear of these spans, which spares a large batch from comparing every pair.
class Footprint {
 public:
  bool may_collide(const Call& call) const;
  void add(const Call& call);

 private:
  struct Span {
    uint64_t begin = 0;
    uint64_t end = 0;
    Use use = Use::kRead;
  };
  Span spans_[static_cast<uint32_t>(format::Input::kEnd)];
};

}  // namespace hotsort::runtime
