// With bindings, a dispatch reaches memory through slots, each of which binds a range of a buffer.
// Its pushed addresses are then an offset in a slot, and that slot's number.
#pragma once

#include "runtime/core/call.h"

namespace hotsort::runtime {

// Says what to bind for `dispatch`, and rewrites its addresses. `masks` has, for each push word,
// the slots that the kernel looks in for an address that begins there.
HotSortResult fill_slots(const Reporter& reporter, const Abilities& device, const Call& call,
                         const uint16_t* masks, format::Dispatch& dispatch, Slots& slots);

}  // namespace hotsort::runtime
