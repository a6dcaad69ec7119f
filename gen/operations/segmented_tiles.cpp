#include "gen/operations/segmented_tiles.h"

#include <json/value.h>

#include <algorithm>
#include <bit>

#include "gen/sort/radix_settings.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr uint32_t kMostWays = 32;
constexpr uint32_t kMostTileKeys = 32767;  // A place and a bin's size share a word.
constexpr uint32_t kLeastDigitBits = 4;

// The default is the radix sort's.
Ranking borrow_ranking(const Target& target) {
  const Ranking radix = read_ranking(target);
  const Setting ranking = target.config.root["segmented"]["ranking"];
  const char* usual = radix.by_atomics ? "checked_atomics" : "ballots";
  ranking.borrow(target.config.root["radix"]["ranking"], usual);
  return {.by_atomics = ranking.text(usual) == "checked_atomics",
          .serve_lanes_backwards = radix.serve_lanes_backwards};
}

// What is left of shared memory beside a merge's parts, the sums, the bounds, a few flags and any
// emulation of subgroups.
uint32_t tile_room(const Target& target, uint32_t invocations) {
  const DeviceLimits& device = target.device();
  const uint32_t others =
      2 * kMostWays + 32 + invocations / device.lanes + (device.emulated ? invocations : 0);
  return std::min(kMostTileKeys, device.shared_bytes / 4 - others);
}

// Odd rows spread the invocations over the banks of shared memory. A narrow subgroup's device has
// few registers for each lane.
uint32_t usual_tile_rows(const Target& target) {
  constexpr uint32_t kWide[] = {15, 15, 9, 5}, kNarrow[] = {9, 9, 5, 5};
  return (target.device().lanes < 32 ? kNarrow : kWide)[target.element.words() - 1];
}

uint32_t usual_tile_invocations(const Target& target) {
  return target.invocations(std::min(32 * target.device().lanes, 512U));
}

SegmentTile read_segment_tile(const Target& target, const Setting& setting,
                              uint32_t usual_invocations, uint32_t usual_rows) {
  SegmentTile tile{.ranking = borrow_ranking(target)};
  const uint32_t invocations = target.invocations(setting["invocations"], usual_invocations);
  const uint32_t room = tile_room(target, invocations), most = room / invocations;
  const uint32_t rows = setting["rows"].number(std::min(usual_rows, (most - 1) | 1));
  if (rows > most) {
    setting["rows"].fail(concat("must be at most ", most, " with ", invocations,
                                " invocations, not ", rows, ", since device.shared_bytes is ",
                                target.device().shared_bytes));
  }
  tile.shape = {invocations, rows};
  // Nine bits pay where their counters are no more than the elements.
  uint32_t& bits = tile.ranking.digit_bits;
  const auto counters = [&] { return tile.ranking.counters(target, invocations); };
  bits = 9;
  if (counters() > tile.elements()) bits = 8;
  while (bits > kLeastDigitBits && counters() > room) --bits;
  if (counters() > room) {
    setting["invocations"].fail(
        concat("must be fewer than ", invocations, " for the counters to fit device.shared_bytes"));
  }
  const uint32_t words = std::max(counters(), tile.elements());
  tile.shape.workgroups_each = std::clamp(room / words, 1U, std::max(1024 / invocations, 1U));
  return tile;
}

std::vector<SegmentTile> read_segment_tiles(const Target& target, const Setting& list) {
  const uint32_t invocations = usual_tile_invocations(target), rows = usual_tile_rows(target);
  std::vector<SegmentTile> tiles;
  for (const Setting& item : list.items()) {
    const SegmentTile tile = read_segment_tile(target, item, invocations, rows);
    if (!tiles.empty() && tile.elements() <= tiles.back().elements()) {
      item.fail(concat("must hold more than the ", tiles.back().elements(),
                       " elements of the tile before it"));
    }
    tiles.push_back(tile);
  }
  if (!tiles.empty()) return tiles;
  const SegmentTile large = read_segment_tile(target, list, invocations, rows);
  const SegmentTile small = read_segment_tile(target, list, target.invocations(invocations / 2),
                                              large.shape.rows / 2 | 1);
  if (small.elements() < large.elements()) return {small, large};
  return {large};
}

std::vector<SegmentTile> with_row_tiles(const Target& target, std::vector<SegmentTile> tiles,
                                        const Setting& list) {
  if (list.items().empty()) return tiles;
  const uint32_t most = tiles.back().elements();
  for (const SegmentTile& tile : read_segment_tiles(target, list)) {
    if (tile.elements() < most) tiles.push_back(tile);
  }
  std::stable_sort(tiles.begin(), tiles.end(), [](const SegmentTile& a, const SegmentTile& b) {
    return a.elements() < b.elements();
  });
  return tiles;
}

}  // namespace

KernelSource SegmentTile::kernel(const Target& target, const SegmentSource& source,
                                 const std::string& path, const Macros& more) const {
  return source.kernel(target, path, shape.name(), shape.invocations,
                       ranking.macros(shape).choice("USES_SPARE", true).add(more));
}

TileSettings read_tile_settings(const Target& target) {
  const Setting section = target.settings("segmented");
  const std::vector<SegmentTile> tiles = read_segment_tiles(target, section["tiles"]);
  const RadixTile& last = tiles.back().shape;
  const SegmentTile piece =
      read_segment_tile(target, section["piece"], last.invocations, last.rows);
  // An invocation places each run's part, and four find its cut.
  const uint32_t most_ways = std::bit_floor(
      std::min({kMostWays, piece.shape.invocations, target.device().max_invocations / 4}));
  const uint32_t ways = section["ways"].number(most_ways);
  if (!std::has_single_bit(ways) || ways > most_ways)
    section["ways"].fail(concat("must be a power of two from 2 to ", most_ways, ", not ", ways));
  return {tiles, with_row_tiles(target, tiles, section["row_tiles"]), piece,
          static_cast<uint32_t>(std::countr_zero(ways))};
}

Arguments piece_arguments(const Array& summary, const Array& pieces, const Value& piece_keys,
                          uint32_t own_class, const Value& pieces_each) {
  return {{"summary", reads(summary)},
          {"pieces", reads(pieces)},
          {"piece_keys", piece_keys},
          {"own_class", own_class},
          {"pieces_each", pieces_each}};
}

}  // namespace hotsort::gen
