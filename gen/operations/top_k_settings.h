// The "top_k" section of a config, checked against its device.
#pragma once

#include <bit>

#include "gen/sort/block_shape.h"

namespace hotsort::gen {

// A workgroup that selects from one row, for templates/top_k/shortlist.glsl.
struct SelectShape {
  uint32_t invocations = 0;
  uint32_t capacity = 0;  // Of its list, which bounds k.
  uint32_t quads = 0;     // That an invocation reads at a time.
  uint32_t digit_bits = 0;

  uint32_t keys_at_once() const { return invocations * quads * 4; }
  // What an invocation holds while the list is sorted: whole quads, which divide the capacity.
  uint32_t rows() const {
    return std::bit_ceil((capacity + 4 * invocations - 1) / (4 * invocations)) * 4;
  }
};

struct TopKSettings {
  // `words` is the size of a candidate: a key and its index.
  TopKSettings(const Target& target, uint32_t words);

  const SelectShape& widest() const { return selects.back(); }

  BlockShape short_rows;
  std::vector<SelectShape> selects;  // A row takes the first that holds its work, or the last.
  uint32_t stream_invocations;       // Of the kernels that use no shared memory.
  uint32_t direct_length;            // Rows up to this long are read whole by one workgroup.
  uint32_t top_level_keys;           // A longer level gets another above it.
};

}  // namespace hotsort::gen
