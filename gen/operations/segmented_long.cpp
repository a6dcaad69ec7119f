#include "gen/operations/segmented_long.h"

#include <json/value.h>

#include <algorithm>

#include "gen/operations/segmented_short.h"
#include "gen/sort/radix_settings.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr uint32_t kWholesShare = kMaxTiers + 1, kPiecesShare = kMaxTiers + 2;

// Pieces grow with the array, so that the loop that lists one segment's stays short.
constexpr uint64_t kMostPiecesOfOneSegment = 32768;

RadixTile read_tile(const Target& target, const Setting& setting, RadixTile tile) {
  tile.invocations = target.invocations(setting["invocations"], tile.invocations);
  tile.rows = setting["rows"].number(tile.rows);
  tile.prefetch = true;
  return tile;
}

// The default is the radix sort's last tile.
RadixTile borrow_tile(const Target& target) {
  const RadixTile last = read_radix_settings(target).tiles.back();
  const Setting tile = target.settings("segmented")["tile"];
  const Setting tiles = target.settings("radix")["tiles"];
  tile["invocations"].borrow(tiles, last.invocations);
  tile["rows"].borrow(tiles, last.rows);
  return last;
}

// The default is the radix sort's, but digits have the usual width.
Ranking borrow_ranking(const Target& target) {
  const Ranking radix = read_radix_settings(target).ranking;
  const Setting ranking = target.config.root["segmented"]["ranking"];
  const char* usual = radix.by_atomics ? "checked_atomics" : "ballots";
  ranking.borrow(target.config.root["radix"]["ranking"], usual);
  return {.by_atomics = ranking.text(usual) == "checked_atomics",
          .serve_lanes_backwards = radix.serve_lanes_backwards};
}

// The fewest keys for each piece, in any segment that is cut. That is the shortest such segment, or
// else the shortest with one more piece.
uint64_t least_keys_a_piece(const SegmentSource& source, uint64_t piece_keys, uint64_t whole_keys) {
  if (!source.counts_pieces) return piece_keys / 2;
  const uint64_t tail = piece_keys / 4;  // As in templates/segmented/summary.glsl.
  const uint64_t pieces = (whole_keys - tail) / piece_keys + 1;
  return std::min((whole_keys + 1) / pieces, (pieces * piece_keys + tail + 1) / (pieces + 1));
}

// The most pieces that segments which do not overlap can have. Each has at most one that is not
// full.
Value room_for(const SegmentSource& source, uint64_t piece_keys, uint64_t whole_keys) {
  return min(min(source.elements / piece_keys, kMostPiecesOfOneSegment) + source.segments,
             source.elements / least_keys_a_piece(source, piece_keys, whole_keys));
}

}  // namespace

LongSegments::LongSegments(PlanBuilder& plan, const Target& target, SegmentSource source,
                           const Value& passes, const Array& summary, Scratch& scratch)
    : plan_(plan),
      target_(target),
      source_(std::move(source)),
      settings_(target.settings("segmented")),
      ranking_(borrow_ranking(target)),
      tile_(read_tile(target, settings_["tile"], borrow_tile(target))),
      whole_tile_(read_tile(target, settings_["whole_tile"], tile_)),
      count_tile_(read_tile(target, settings_["count"], {512, 8})),
      least_piece_keys_(uint64_t{tile_.elements()} * settings_["piece_tiles"].number(4)),
      whole_keys_(std::max<uint64_t>(least_piece_keys_, settings_["whole_up_to"].number())),
      passes_(passes),
      piece_keys_(
          max(least_piece_keys_,
              round_up(ceil_div(source_.elements, kMostPiecesOfOneSegment), tile_.elements()))),
      piece_room_((passes > 0) * room_for(source_, least_piece_keys_, whole_keys_)),
      summary_(summary),
      pieces_(scratch.take(piece_room_ * 8)),
      table_(scratch.take((passes > 0) * (piece_room_ + 1) * ranking_.radix() * 4)) {
  const auto most_keys_alone = [&](const RadixTile& tile) {
    return uint64_t{tile.elements()} * Ranking::most_turns(target, tile);
  };
  const uint64_t most_whole = most_keys_alone(whole_tile_);
  const uint64_t most_counted = count_tile_.elements() * (target.device().loop_iterations / 2);
  if (whole_keys_ > most_whole) {
    settings_["whole_tile"].fail(concat("takes a segment of at most ", most_whole,
                                        " elements, but whole_up_to and piece_tiles give it ",
                                        whole_keys_));
  }
  plan.refuse_when(passes > 0 && piece_keys_ > std::min({most_whole, most_keys_alone(tile_) * 4 / 5,
                                                         most_counted}),
                   "So large an array would pass device.loop_iterations; use a config whose "
                   "segmented tiles are larger.");
  plan.refuse_when(piece_room_ > count_tile_.invocations * (target.device().loop_iterations - 1),
                   "So many long segments would pass device.loop_iterations; use a config whose "
                   "segmented count has more invocations.");
  plan.refuse_when(table_.bytes > UINT32_MAX,
                   "So many long segments would need a table of 4 GiB; use a config whose "
                   "segmented blocks are larger.");
}

Arguments LongSegments::piece_list_arguments() const {
  return {{"pieces", writes(pieces_)}, {"piece_room", piece_room_}};
}

Arguments LongSegments::pass_arguments(uint32_t pass, bool writes_table, bool wholes) const {
  return {{"summary", reads(summary_)},
          {"pieces", reads(pieces_)},
          {"table", Access{wholes ? Array{0, 0} : table_, writes_table}},
          {"table_columns", piece_room_ + 1},
          {"piece_keys", piece_keys_},
          {"pass_index", pass},
          {"takes_wholes", wholes}};
}

Value LongSegments::has_pieces(uint32_t pass) const {
  return passes_ > pass && source_.longest > whole_keys_;
}

void LongSegments::dispatch(const KernelSource& kernel, uint32_t grid,
                            const Arguments& arguments) const {
  if (!source_.equal)
    return plan_.dispatch_indirect(kernel, summary_grid(summary_, grid), arguments);
  // These are the most that the device can find, and a spare workgroup returns at once.
  const Value wholes = (source_.longest <= max(piece_keys_, whole_keys_)) * source_.segments;
  const Value pieces = source_.segments * ceil_div(source_.longest, piece_keys_);
  const Value workgroups = grid == kScanGrid    ? ranking_.radix()
                           : grid == kWholeGrid ? wholes
                                                : pieces;
  plan_.when(workgroups > 0, [&] { plan_.dispatch(kernel, workgroups, arguments); });
}

void LongSegments::plan_count_and_scan(uint32_t pass, const SourceArguments& source) const {
  const uint32_t invocations = count_tile_.invocations;
  plan_.when(has_pieces(pass), [&] {
    dispatch(source_.kernel(target_, "segmented/count_digits.comp", "", invocations,
                            ranking_.macros(count_tile_)),
             kPieceGrid, source(false, kPiecesShare) + pass_arguments(pass, true, false));
    plan_.barrier();
    dispatch(source_.kernel(target_, "segmented/scan_digits.comp", "", invocations), kScanGrid,
             {{"summary", reads(summary_)},
              {"table", writes(table_)},
              {"table_columns", piece_room_ + 1}});
    plan_.barrier();
  });
}

void LongSegments::plan_scatters(uint32_t pass, const SourceArguments& source) const {
  plan_.when(passes_ > pass, [&] { plan_scatter(pass, source, true); });
  plan_.when(has_pieces(pass), [&] { plan_scatter(pass, source, false); });
  plan_.barrier();
}

void LongSegments::plan_scatter(uint32_t pass, const SourceArguments& source, bool wholes) const {
  const RadixTile& tile = wholes ? whole_tile_ : tile_;
  dispatch(
      source_.kernel(target_, "segmented/scatter_pieces.comp", tile.name(), tile.invocations,
                     ranking_.macros(tile)),
      wholes ? kWholeGrid : kPieceGrid,
      source(true, wholes ? kWholesShare : kPiecesShare) + pass_arguments(pass, false, wholes));
}

}  // namespace hotsort::gen
