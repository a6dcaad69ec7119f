// How a workgroup ranks a tile by a digit, for templates/block/tile_rank.glsl.
#pragma once

#include "gen/sort/request.h"

namespace hotsort::gen {

// The elements that a workgroup holds at a time.
struct RadixTile {
  uint32_t invocations = 0;
  uint32_t rows = 0;
  uint32_t workgroups_each = 0;  // As many as fill a multiprocessor.
  uint32_t up_to = 0;            // The largest expected count that it takes.
  bool prefetch = false;

  uint32_t elements() const { return invocations * rows; }
  std::string name() const;
};

struct Ranking {
  uint32_t digit_bits = 8;
  bool by_atomics = false;
  bool serve_lanes_backwards = false;  // For tests.

  uint32_t radix() const { return 1U << digit_bits; }
  // One for each digit of the order.
  Value passes(const SortRequest& request) const;
  // Those of any request, made even by one that only copies.
  uint32_t most_passes(ElementWidth element) const;

  // Words of shared memory.
  uint32_t counters(const Target& target, uint32_t invocations) const;
  // What is left of it for those or for a tile, beside what a scatter needs.
  uint32_t room_words(const Target& target, uint32_t invocations) const;
  // The most iterations of loops that one tile takes in a pass,
  static uint32_t iterations(const RadixTile& tile) { return tile.rows + 8; }
  // and in templates/block/tile_sort.glsl.
  uint32_t tile_sort_iterations(const RadixTile& tile, ElementWidth element) const;
  // The tiles that one workgroup may take, with `other_iterations` for each. It leaves a share of
  // device.loop_iterations for polls.
  static uint32_t most_turns(const Target& target, const RadixTile& tile,
                             uint32_t other_iterations = 0);

  Macros digit_macros() const { return Macros().number("DIGIT_BITS", digit_bits); }
  Macros macros(const RadixTile& tile) const;
};

}  // namespace hotsort::gen
