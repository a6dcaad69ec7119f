// The config's "radix" section for one target, with defaults from the device's limits.
#pragma once

#include <vector>

#include "gen/target.h"

namespace hotsort::gen {

constexpr uint32_t kDigitBits = 8;
constexpr uint32_t kRadix = 1U << kDigitBits;

// The elements that a workgroup holds at a time.
struct RadixTile {
  uint32_t invocations;
  uint32_t rows;
  uint32_t workgroups;  // As many as fill the device.
  uint32_t up_to;       // The largest expected count that it takes.
  bool prefetch;

  uint32_t elements() const { return invocations * rows; }
  std::string name() const;
};

struct RadixSettings {
  bool look_back;
  bool rank_by_atomics;
  uint32_t window;
  uint32_t patience;
  RadixTile survey;
  std::vector<RadixTile> tiles;      // For rising counts.
  std::vector<RadixTile> one_tiles;  // Rising, for counts that one workgroup sorts alone.

  // For tests.
  uint32_t hold_back;
  bool serve_lanes_backwards;

  // For templates/block/tile_rank.glsl.
  Macros rank_macros(const RadixTile& tile) const;
};

RadixSettings read_radix_settings(const Target& target);
// The shape of a pass, or the usual one if the setting is absent.
RadixTile read_radix_tile(const Target& target, const Setting& setting);

// COUNTERS_EACH of templates/block/tile_rank.glsl.
uint32_t rank_counters_each(const Target& target, uint32_t invocations);
// The tiles that one workgroup may rank, with `other_iterations` of loops for each. lavapipe leaves
// an invocation's loops after 65,535 iterations; this leaves a share of those for polls.
uint32_t most_tile_turns(const Target& target, const RadixTile& tile, uint32_t other_iterations);

}  // namespace hotsort::gen
