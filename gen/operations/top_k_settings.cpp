#include "gen/operations/top_k_settings.h"

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr uint32_t kMostRows = 16;

// With the bin that was found, sums of subgroups, and emulated lanes.
uint32_t histogram_bytes(const DeviceLimits& device, uint32_t invocations, uint32_t digit_bits) {
  return (4U << digit_bits) + 64 + invocations / device.lanes * 4 +
         (device.emulated ? invocations * 4 : 0);
}

// `usual` gives the defaults; its capacity is cut to what fits.
SelectShape read_select_shape(const Target& target, const Setting& setting, uint32_t words,
                              const SelectShape& usual) {
  const DeviceLimits& device = target.device();
  SelectShape shape{target.invocations(setting["invocations"], usual.invocations), 0,
                    setting["quads"].number(usual.quads),
                    setting["digit_bits"].number(usual.digit_bits)};
  const uint32_t fixed_bytes = histogram_bytes(device, shape.invocations, shape.digit_bits);
  // Each slot has a candidate and a kept group.
  const uint32_t fitting =
      (device.shared_bytes - std::min(device.shared_bytes, fixed_bytes)) / (words * 4 + 4);

  const uint32_t most = std::min(fitting, shape.invocations * kMostRows);
  if (most < 32) {
    setting["digit_bits"].fail(concat("a histogram of ", shape.digit_bits,
                                      " bits leaves no room for a list in device.shared_bytes"));
  }
  shape.capacity = setting["capacity"].number(std::min(usual.capacity, most) / 32 * 32);
  if (shape.capacity > most || shape.capacity % 32 != 0) {
    setting["capacity"].fail(
        concat("must be a multiple of 32 from 32 to ", most / 32 * 32, ", not ", shape.capacity));
  }
  return shape;
}

// A workgroup costs about the same however little of it has work, so there are several sizes.
std::vector<SelectShape> usual_selects(const DeviceLimits& device, uint32_t words) {
  const uint32_t quads = words == 2 ? 4 : 2;
  if (device.shared_bytes < 32768) return {{256, 1024, quads, 9}};
  const uint32_t digit_bits = device.shared_bytes < 49152 ? 9 : 11;
  return {{128, 256, 2, 8}, {256, 512, 4, 10}, {640, 2560, 2 * quads, digit_bits}};
}

BlockShape read_short_rows(const Target& target, const Setting& setting, uint32_t words) {
  const uint32_t lanes = target.device().lanes;
  BlockShape shape{lanes, setting["rows"].number(8),
                   target.invocations(setting["invocations"], 128) / lanes, 0, words};
  fit_shared_rows(target, setting["shared_rows"], shape, shape.invocations() * 4);
  return shape;
}

// Each invocation has two slots of a list, a group's best, and a share of its team's counters.
uint32_t shared_bytes_of(const TeamsShape& shape, uint32_t words) {
  return shape.invocations * (8 * words + 6) + 16;
}

// At worst a round lists one key of each invocation, and thins and ranks a full list.
uint32_t iterations_of(const TeamsShape& shape) {
  return (4 * shape.quads + 2) * (5 * shape.invocations + 8 * shape.quads + 8);
}

TeamsShape read_teams_shape(const Target& target, const Setting& setting, uint32_t words,
                            const TeamsShape& usual) {
  const DeviceLimits& device = target.device();
  const uint32_t invocations = target.invocations(setting["invocations"], usual.invocations);
  const TeamsShape shape{invocations, setting["quads"].number(usual.quads)};
  if (shared_bytes_of(shape, words) > device.shared_bytes) {
    setting["invocations"].fail(concat(invocations, " invocations need ",
                                       shared_bytes_of(shape, words),
                                       " bytes, more than device.shared_bytes"));
  }
  if (iterations_of(shape) > device.loop_iterations) {
    setting["invocations"].fail(concat(invocations, " invocations with ", shape.quads,
                                       " quads would pass device.loop_iterations"));
  }
  return shape;
}

std::vector<TeamsShape> read_teams(const Target& target, const Setting& setting, uint32_t words,
                                   const SelectShape& widest) {
  // A config that has few registers for the one kernel has as few for the other.
  const uint32_t quads = std::min(words == 2 ? 8U : 4U, 2 * widest.quads);
  std::vector<TeamsShape> shapes = {read_teams_shape(target, setting, words, {256, quads})};
  const TeamsShape usual{target.invocations(512), shapes.front().quads};
  for (const Setting& item : setting["wider"].items()) {
    const TeamsShape shape = read_teams_shape(target, item, words, usual);
    if (shape.invocations < shapes.back().invocations || shape.keys() <= shapes.back().keys()) {
      item.fail(concat("must hold more than the ", shapes.back().keys(),
                       " keys of the workgroup before it, with no fewer invocations"));
    }
    shapes.push_back(shape);
  }
  if (!setting["wider"].present() && usual.keys() > shapes.front().keys() &&
      shared_bytes_of(usual, words) <= target.device().shared_bytes &&
      iterations_of(usual) <= target.device().loop_iterations) {
    shapes.push_back(usual);
  }
  return shapes;
}

TopKTile read_tile(const Target& target, const Setting& setting, uint32_t words,
                   const TopKTile& usual) {
  const DeviceLimits& device = target.device();
  const uint32_t invocations = target.invocations(setting["invocations"], usual.invocations);
  // Two digits cover a 16-bit key and three a word, unless an invocation would own too many bins.
  const uint32_t usual_bits =
      std::min<uint32_t>(target.element.key_bits == 16 ? 8 : 11, std::bit_width(invocations) + 3);
  TopKTile tile{invocations, setting["quads"].number(usual.quads),
                setting["digit_bits"].number(usual_bits), setting["samples"].number(usual.samples),
                setting["workgroups_per_multiprocessor"].number(usual.per_multiprocessor)};

  // Winners are staged in the histogram's place: up to four for each invocation, as there is room.
  const uint32_t other_bytes = histogram_bytes(device, invocations, 0) + invocations * 4;
  const uint32_t turn_bytes = invocations * words * 4;
  const uint32_t least_bytes = other_bytes + std::max(4U << tile.digit_bits, turn_bytes);
  if (least_bytes > device.shared_bytes) {
    setting["digit_bits"].fail(concat("a histogram of ", tile.digit_bits, " bits, with ",
                                      invocations, " invocations, needs ", least_bytes,
                                      " bytes, more than device.shared_bytes"));
  }
  const uint32_t room = std::max(device.shared_bytes / tile.per_multiprocessor, least_bytes);
  tile.staged_words = std::min((room - other_bytes) / turn_bytes, 4U) * turn_bytes / 4;

  // In each pass, a tile may take a search for its chunk. For each key of an invocation, it may
  // take two turns to store winners and one for spare slots. Half of the iterations are left for
  // the rest.
  const uint32_t most_passes = (words - 1) * ((32 + tile.digit_bits - 1) / tile.digit_bits);
  const uint32_t tile_iterations =
      12 * tile.quads + (most_passes + 1) * (std::bit_width(invocations) + 2);
  tile.most_keys = device.loop_iterations / 2 / tile_iterations * tile.keys();
  return tile;
}

CompactionSettings read_compaction(const Target& target, const Setting& setting, uint32_t words,
                                   const SelectShape& widest) {
  const uint32_t quads = std::min(words == 2 ? 4U : 2U, widest.quads);
  const TopKTile narrow = read_tile(target, setting["narrow"], words, {256, quads, 0, 4, 4});
  const bool has_wide = setting["wide"].present() || (target.device().max_invocations >= 1024 &&
                                                      target.device().shared_bytes >= 32768);
  return {narrow,
          has_wide ? read_tile(target, setting["wide"], words, {1024, quads, 0, 2, 1}) : narrow,
          setting["whole_up_to"].number(32768)};
}

}  // namespace

TopKSettings::TopKSettings(const Target& target, uint32_t words) {
  const Setting section = target.settings("top_k", words - 1);
  short_rows = read_short_rows(target, section["short_rows"], words);
  const std::vector<SelectShape> usual = usual_selects(target.device(), words);
  const std::vector<Setting> given = section["select"].items();
  for (const Setting& setting : given) {
    selects.push_back(read_select_shape(target, setting, words, usual.back()));
  }
  for (size_t i = 0; given.empty() && i < usual.size(); ++i) {
    selects.push_back(read_select_shape(target, section["select"], words, usual[i]));
  }
  teams = read_teams(target, section["teams"], words, widest());
  teams_up_to_k =
      std::min(section["teams"]["up_to_k"].number(96), teams.front().invocations / 4 * 2);
  keys_per_winner = section["teams"]["keys_per_winner"].number(16);
  stream_invocations = target.invocations(section["stream_invocations"], 128);

  // At worst each read tightens the bound, by every digit of a key and of an index. A row's top
  // level gets a quarter of the iterations, which leaves enough for the groups kept below it.
  const uint32_t word_passes = (32 + widest().digit_bits - 1) / widest().digit_bits;
  const uint64_t most_reads = target.device().loop_iterations / 4 / (words * word_passes + 2);
  const uint64_t most_keys = most_reads * widest().keys_at_once();
  direct_length =
      std::min<uint64_t>(section["direct_length"].number(widest().keys_at_once() / 2), most_keys);
  top_level_keys =
      std::min<uint64_t>(section["top_level_keys"].number(widest().keys_at_once()), most_keys);
  many_rows_direct_length =
      std::min(section["many_rows_direct_length"].number(4096), direct_length);
  many_rows_reads = section["many_rows_reads"].number(2);

  listed_up_to = std::min(section["listed_up_to"].number(UINT32_MAX), widest().capacity);
  long_listed_up_to = std::min(section["long_listed_up_to"].number(UINT32_MAX), listed_up_to);
  unsorted_listed_up_to = std::min(section["unsorted_listed_up_to"].number(256), long_listed_up_to);
  compaction = read_compaction(target, section["compaction"], words, widest());
}

}  // namespace hotsort::gen
