// The tiles in which a workgroup sorts one segment, or one piece of a long one.
#pragma once

#include "gen/operations/segment_source.h"
#include "gen/sort/tile_rank.h"

namespace hotsort::gen {

struct SegmentTile {
  RadixTile shape;
  Ranking ranking;

  uint32_t elements() const { return shape.elements(); }
  KernelSource kernel(const Target& target, const SegmentSource& source,
                      const std::string& path = "segmented/tile_sort.comp",
                      const Macros& more = {}) const;
};

struct TileSettings {
  std::vector<SegmentTile> tiles;     // Rising.
  std::vector<SegmentTile> unlisted;  // Those, and between them more that no class of a list has.
  SegmentTile piece;
  uint32_t ways_log2;

  uint32_t most_keys() const { return tiles.back().elements(); }
};

TileSettings read_tile_settings(const Target& target);

// PIECE_MEMBERS, of templates/segmented/pieces.glsl.
Arguments piece_arguments(const Array& summary, const Array& pieces, const Value& piece_keys,
                          uint32_t own_class, const Value& pieces_each);

}  // namespace hotsort::gen
