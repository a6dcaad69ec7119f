#include "gen/operations/segmented_long.h"

#include <json/value.h>

#include "gen/operations/segmented_short.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr uint32_t kWholesShare = kMaxTiers + 1, kPiecesShare = kMaxTiers + 2;

// Pieces grow with the array, so that the loop that lists one segment's stays short.
constexpr uint64_t kMostPiecesOfOneSegment = 32768;

RadixTile read_tile(const Target& target, const Setting& setting, RadixTile tile) {
  tile.invocations = target.invocations(setting["invocations"], tile.invocations);
  tile.rows = setting["rows"].number(tile.rows);
  return tile;
}

// The radix sort's settings. What is taken from them is marked as borrowed.
RadixSettings borrow_radix_settings(const Target& target) {
  RadixSettings radix = read_radix_settings(target);
  const Setting tile = target.settings("segmented")["tile"];
  const Setting tiles = target.settings("radix")["tiles"];
  tile["invocations"].borrow(tiles, radix.tiles.back().invocations);
  tile["rows"].borrow(tiles, radix.tiles.back().rows);

  const Setting ranking = target.config.root["segmented"]["ranking"];
  const char* usual = radix.rank_by_atomics ? "checked_atomics" : "ballots";
  ranking.borrow(target.config.root["radix"]["ranking"], usual);
  radix.rank_by_atomics = ranking.text(usual) == "checked_atomics";
  return radix;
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

uint64_t most_keys_alone(const Target& target, const RadixTile& tile) {
  return uint64_t{tile.elements()} * most_tile_turns(target, tile, 8);
}

}  // namespace

LongSegments::LongSegments(PlanBuilder& plan, const Target& target, SegmentSource source,
                           const Value& passes, const Array& summary, Scratch& scratch)
    : plan_(plan),
      target_(target),
      source_(std::move(source)),
      settings_(target.settings("segmented")),
      radix_(borrow_radix_settings(target)),
      tile_(read_tile(target, settings_["tile"], radix_.tiles.back())),
      whole_tile_(read_tile(target, settings_["whole_tile"], tile_)),
      least_piece_keys_(uint64_t{tile_.elements()} * settings_["piece_tiles"].number(4)),
      whole_keys_(std::max<uint64_t>(least_piece_keys_, settings_["whole_up_to"].number())),
      passes_(passes),
      piece_keys_(
          max(least_piece_keys_,
              round_up(ceil_div(source_.elements, kMostPiecesOfOneSegment), tile_.elements()))),
      piece_room_((passes > 0) * room_for(source_, least_piece_keys_, whole_keys_)),
      summary_(summary),
      pieces_(scratch.take(piece_room_ * 8)),
      table_(scratch.take((passes > 0) * (piece_room_ + 1) * kRadix * 4)) {
  const uint64_t most_whole = most_keys_alone(target, whole_tile_);
  if (whole_keys_ > most_whole) {
    settings_["whole_tile"].fail(concat("takes a segment of at most ", most_whole,
                                        " elements, but whole_up_to and piece_tiles give it ",
                                        whole_keys_));
  }
  plan.refuse_when(
      passes > 0 && piece_keys_ > std::min(most_whole, most_keys_alone(target, tile_) * 4 / 5),
      "So large an array needs a config whose segmented tiles are larger.");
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
          {"pass", pass},
          {"takes_wholes", wholes}};
}

Value LongSegments::has_pieces(uint32_t pass) const {
  return passes_ > pass && source_.longest > whole_keys_;
}

void LongSegments::plan_count_and_scan(uint32_t pass, const SourceArguments& source) const {
  const Setting count = settings_["count"];
  const uint32_t invocations = target_.invocations(count["invocations"], 512);
  plan_.when(has_pieces(pass), [&] {
    plan_.dispatch_indirect(source_.kernel(target_, "segmented/count_digits.comp", "", invocations,
                                           Macros().number("ROWS", count["rows"].number(8))),
                            summary_grid(summary_, kPieceGrid),
                            source(false, kPiecesShare) + pass_arguments(pass, true, false));
    plan_.barrier();
    plan_.dispatch_indirect(source_.kernel(target_, "segmented/scan_digits.comp", "", invocations),
                            summary_grid(summary_, kScanGrid),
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
  plan_.dispatch_indirect(
      source_.kernel(target_, "segmented/scatter_pieces.comp", tile.name(), tile.invocations,
                     radix_.rank_macros(tile)),
      summary_grid(summary_, wholes ? kWholeGrid : kPieceGrid),
      source(true, wholes ? kWholesShare : kPiecesShare) + pass_arguments(pass, false, wholes));
}

}  // namespace hotsort::gen
