// The blocks of a bitonic network, which tiny segments share.
#pragma once

#include <bit>

#include "gen/operations/segmented_tiles.h"
#include "gen/sort/block_shape.h"

namespace hotsort::gen {

inline uint32_t log2_of(uint32_t power_of_two) { return std::countr_zero(power_of_two); }

// One kernel, for a range of classes.
struct SegmentTier {
  BlockShape shape;
  uint32_t first_class;
  uint32_t last_class;

  // Of a class. Rows that are no power of two hold less than its name says.
  Value keys_of(const Value& held_class) const {
    return Value(shape.rows) << (held_class - rows_class());
  }
  uint32_t most_keys() const { return shape.rows << (last_class - rows_class()); }
  uint32_t rows_class() const { return std::bit_width(shape.rows - 1); }
};

// The shortest come first.
std::vector<SegmentTier> read_tiers(const Target& target, bool stable, const TileSettings& tiles);

// Their rows are no power of two, so they suit lengths that would leave a tier half empty. The
// fullest come first.
std::vector<SegmentTier> read_row_blocks(const Target& target, bool stable);

}  // namespace hotsort::gen
