// The config's "radix" section for one target, with defaults from the device's limits.
#pragma once

#include <vector>

#include "gen/sort/tile_rank.h"

namespace hotsort::gen {

struct RadixSettings {
  bool look_back;
  Ranking ranking;
  uint32_t window;
  uint32_t patience;
  RadixTile histogram;
  std::vector<RadixTile> tiles;      // For rising counts.
  std::vector<RadixTile> one_tiles;  // Rising, for counts that one workgroup sorts alone.
  uint32_t hold_back;                // For tests.
};

RadixSettings read_radix_settings(const Target& target);
Ranking read_ranking(const Target& target);
bool looks_back(const Target& target);
uint32_t largest_one_tile(const Target& target);
// The shape of a pass, or the usual one if the setting is absent.
RadixTile read_radix_tile(const Target& target, const Setting& setting);

}  // namespace hotsort::gen
