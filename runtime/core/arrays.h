// The memory rules within one problem: sizes, alignment and overlap.
#pragma once

#include "runtime/core/call.h"

namespace hotsort::runtime {

// Kernels may compute offsets in 32 bits, so each array stays under 4 GiB.
HotSortResult check_array_sizes(const Reporter& reporter, const Call& call);

// Refuses an array that is absent, short, misaligned or overlapping.
HotSortResult check_arrays(const Reporter& reporter, const Call& call, bool binds);

// Whether they overlap although one of them is written.
bool collide(const Array& a, const Array& b);

// A driver may load through an address even in a branch that is not taken, as lavapipe does from
// Mesa 26 on. So each address in `dispatch` that points at none of the call's arrays, being that of
// an empty or absent one, gives way to a stand-in: the largest array. The plan has decided
// everything by then. `push_addresses` has a bit for each push word at which an address begins.
void give_stand_ins(const Call& call, uint32_t push_addresses, format::Dispatch& dispatch);

}  // namespace hotsort::runtime
