#include "gen/sort/radix_settings.h"

#include <json/value.h>

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr uint32_t kMaxRows = 64;

RadixTile read_shape(const Target& target, const Setting& setting, uint32_t invocations,
                     uint32_t rows) {
  const uint32_t chosen = target.invocations(setting["invocations"], invocations);
  const uint32_t each =
      setting["workgroups_per_multiprocessor"].number(std::min(1024 / chosen, 32U));
  return {chosen, setting["rows"].number(rows), each, setting["up_to"].number(UINT32_MAX),
          setting["prefetch"].flag()};
}

std::vector<RadixTile> read_tiles(const Target& target, const Setting& list) {
  std::vector<Setting> items = list.items();
  if (items.empty()) items.push_back(list);
  std::vector<RadixTile> tiles;
  for (const Setting& item : items) {
    const RadixTile tile = read_radix_tile(target, item);
    if (!tiles.empty() && tile.up_to <= tiles.back().up_to) {
      item["up_to"].fail(concat("must be above the tile before it, ", tiles.back().up_to));
    }
    tiles.push_back(tile);
  }
  if (items.back()["up_to"].present()) {
    items.back()["up_to"].fail("the last tile takes all larger counts, so leave this out");
  }
  return tiles;
}

std::vector<RadixTile> read_one_tiles(const Target& target, const Setting& list,
                                      const RadixTile& fallback) {
  std::vector<RadixTile> tiles;
  for (const Setting& item : list.items()) {
    const RadixTile tile = read_radix_tile(target, item);
    if (!tiles.empty() && tile.elements() <= tiles.back().elements()) {
      item.fail(concat("must hold more than the ", tiles.back().elements(),
                       " elements of the tile before it"));
    }
    tiles.push_back(tile);
  }
  if (tiles.empty()) tiles.push_back(fallback);
  return tiles;
}

RadixTile read_survey(const Target& target, const Setting& setting) {
  const RadixTile survey =
      read_shape(target, setting, std::min(32 * target.device().lanes, 256U), 8);
  if (survey.invocations < 32) {
    setting["invocations"].fail(concat("must be from 32 to ", target.device().max_invocations,
                                       ", not ", survey.invocations));
  }
  return survey;
}

}  // namespace

Ranking read_ranking(const Target& target) {
  const Setting common = target.config.root["radix"];
  const Ranking ranking{common["digit_bits"].number(8), common["ranking"].text() != "ballots",
                        common["test"]["serve_lanes_backwards"].flag()};
  // The histogram counts every digit of a key at once.
  const uint32_t bits = std::max(target.element.key_bits, target.element.value_bytes * 8);
  const uint32_t bytes = ((bits - 1) / ranking.digit_bits + 2) * ranking.radix() * 4;
  if (bytes > target.device().shared_bytes) {
    common["digit_bits"].fail(concat("digits of ", ranking.digit_bits, " bits need ", bytes,
                                     " bytes of shared memory, but device.shared_bytes is ",
                                     target.device().shared_bytes));
  }
  return ranking;
}

bool looks_back(const Target& target) {
  const char* usual_form = target.device().forward_progress ? "look_back" : "count_scan_scatter";
  return target.config.root["radix"]["form"].text(usual_form) == "look_back";
}

RadixTile read_radix_tile(const Target& target, const Setting& setting) {
  const uint32_t lanes = target.device().lanes;
  const Ranking ranking = read_ranking(target);
  const auto counters_fit = [&](uint32_t invocations) {
    return ranking.counters(target, invocations) <= ranking.room_words(target, invocations);
  };
  // Each subgroup has a counter for every digit, so few subgroups and many rows waste the least.
  uint32_t usual_invocations = std::min(8 * lanes, 256U);
  while (usual_invocations > lanes && !counters_fit(usual_invocations)) usual_invocations /= 2;
  RadixTile tile = read_shape(target, setting, usual_invocations, 0);
  if (!counters_fit(tile.invocations)) {
    uint32_t most = tile.invocations;
    while (most > lanes && !counters_fit(most)) most -= lanes;
    setting["invocations"].fail(concat("must be from ", lanes, " to ", most,
                                       " for the counters to fit device.shared_bytes, not ",
                                       tile.invocations));
  }
  // A tile of fewer elements than digits would make the look-back words pass 4 GiB.
  const uint32_t least = (ranking.radix() + tile.invocations - 1) / tile.invocations;
  const uint32_t most =
      std::min(kMaxRows, ranking.room_words(target, tile.invocations) / tile.invocations);
  const uint32_t usual = target.element.words() == 1 && !target.device().emulated ? 16 : 8;
  tile.rows = setting["rows"].number(std::min(std::max(usual, least), most));
  if (tile.rows < least || tile.rows > most) {
    setting["rows"].fail(concat("must be from ", least, " to ", most, " with ", tile.invocations,
                                " invocations, not ", tile.rows));
  }
  return tile;
}

RadixSettings read_radix_settings(const Target& target) {
  const Setting common = target.config.root["radix"];
  const Setting section = target.settings("radix");
  const std::vector<RadixTile> tiles = read_tiles(target, section["tiles"]);
  Json::Value last_tile;
  last_tile[0]["invocations"] = tiles.back().invocations;
  last_tile[0]["rows"] = tiles.back().rows;
  section["one_tile"].borrow(section["tiles"], last_tile);
  return {.look_back = looks_back(target),
          .ranking = read_ranking(target),
          .window = common["window"].number(4),
          // A wait must outlast another tile's fallback, or each fallback would cause the next.
          .patience = common["patience"].number(1024),
          .histogram = read_survey(target, section["survey"]),
          .tiles = tiles,
          .one_tiles = read_one_tiles(target, section["one_tile"], tiles.back()),
          .hold_back = common["test"]["hold_back"].number()};
}

uint32_t largest_one_tile(const Target& target) {
  return read_radix_settings(target).one_tiles.back().elements();
}

}  // namespace hotsort::gen
