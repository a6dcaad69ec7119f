#include "gen/operations/segmented_long.h"

#include "gen/operations/segmented_short.h"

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

// The most pieces that segments which do not overlap can have. Each has at most one that is not
// full, and at least one that is.
Value room_for(const SegmentSource& source, uint64_t piece_keys) {
  return min(min(source.elements / piece_keys, kMostPiecesOfOneSegment) + source.segments,
             source.elements / (piece_keys / 2));
}

}  // namespace

LongSegments::LongSegments(PlanBuilder& plan, const Target& target, SegmentSource source,
                           const Value& passes, const Array& summary, Scratch& scratch)
    : plan_(plan),
      target_(target),
      source_(std::move(source)),
      settings_(target.settings("segmented")),
      radix_(read_radix_settings(target)),
      tile_(read_tile(target, settings_["tile"], radix_.tiles.back())),
      whole_tile_(read_tile(target, settings_["whole_tile"], tile_)),
      least_piece_keys_(uint64_t{tile_.elements()} * settings_["piece_tiles"].number(4)),
      passes_(passes),
      piece_keys_(
          max(least_piece_keys_,
              round_up(ceil_div(source_.elements, kMostPiecesOfOneSegment), tile_.elements()))),
      piece_room_((passes > 0) * room_for(source_, least_piece_keys_)),
      summary_(summary),
      pieces_(scratch.take(piece_room_ * 8)),
      table_(scratch.take((passes > 0) * (piece_room_ + 1) * kRadix * 4)) {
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
  return passes_ > pass &&
         source_.longest > std::max<uint64_t>(least_piece_keys_, settings_["whole_up_to"].number());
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
