// How a workgroup holds a block of elements in registers, for templates/block/slab.glsl and
// network.glsl.
#pragma once

#include "gen/target.h"

namespace hotsort::gen {

struct BlockShape {
  uint32_t lanes = 0;
  uint32_t rows = 0;
  uint32_t slabs = 0;
  uint32_t shared_rows = 0;  // How many rows pass through shared memory at a time.
  uint32_t words = 0;        // Of one element.
  bool unroll = false;       // Less latency, for a larger kernel.

  uint32_t invocations() const { return lanes * slabs; }
  uint32_t slab_keys() const { return lanes * rows; }
  uint32_t keys() const { return slab_keys() * slabs; }
  uint32_t shared_slots() const;
  uint32_t shared_bytes() const { return shared_slots() * words * 4; }

  std::string name() const;  // Such as "32x16x8".
  Macros macros() const;
};

// Reads `rows`, `slabs` and `shared_rows`, and checks them against the device. What is left out
// gets a size that any device runs well. `spare_shared_bytes` is what the kernel needs besides.
BlockShape read_block_shape(const Target& target, const Setting& setting, uint32_t words,
                            uint32_t spare_shared_bytes = 0);

// Gives `shape` the `shared_rows` of `setting`, or else as many as fit.
void fit_shared_rows(const Target& target, const Setting& setting, BlockShape& shape,
                     uint32_t spare_shared_bytes = 0);

}  // namespace hotsort::gen
