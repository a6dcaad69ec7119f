#include "gen/operations/segmented_long.h"

namespace hotsort::gen {
namespace {

// Pieces grow with the array, so that the loop that lists one segment's stays short.
constexpr uint64_t kMostPiecesOfOneSegment = 32768;

RadixTile read_tile(const Target& target, const Setting& setting, RadixTile tile) {
  tile.invocations = target.invocations(setting["invocations"], tile.invocations);
  tile.rows = setting["rows"].number(tile.rows);
  return tile;
}

Value passes_for(const SortRequest& sort) {
  const Value digits = ceil_div(sort.ties_by_value * sort.value_bits, kDigitBits) +
                       ceil_div(sort.high_bit - sort.low_bit, kDigitBits);
  const Value in_place =
      (sort.key_output && sort.keys_in.address == sort.keys_out.address) ||
      (sort.values_in.bytes && sort.values_in.address == sort.values_out.address);
  // A pass beyond the digits is a copy. In place, the first pass must not write the output.
  return round_up(max(digits, 1), 1 + in_place);
}

// The most pieces that segments which do not overlap can have. Each has at most one that is not
// full, and at least one that is.
Value room_for(const SegmentedRequest& request, uint64_t piece_keys) {
  const Value& count = request.sort.count;
  return min(min(count / piece_keys, kMostPiecesOfOneSegment) + request.segments,
             count / (piece_keys / 2));
}

}  // namespace

LongSegments::LongSegments(const Target& target, const SegmentedRequest& request,
                           const Value& wanted, const Array& summary, Scratch& scratch)
    : target_(target),
      request_(request),
      settings_(target.settings("segmented")),
      radix_(read_radix_settings(target)),
      tile_(read_tile(target, settings_["tile"], radix_.tiles.back())),
      whole_tile_(read_tile(target, settings_["whole_tile"], tile_)),
      least_piece_keys_(uint64_t{tile_.elements()} * settings_["piece_tiles"].number(4)),
      passes_(wanted * passes_for(request.sort)),
      piece_keys_(
          max(least_piece_keys_,
              round_up(ceil_div(request.sort.count, kMostPiecesOfOneSegment), tile_.elements()))),
      piece_room_(wanted * room_for(request, least_piece_keys_)),
      summary_(summary),
      pieces_(scratch.take(piece_room_ * 8)),
      table_(scratch.take(wanted * (piece_room_ + 1) * kRadix * 4)),
      spare_{scratch.take(wanted * request.sort.keys_in.bytes),
             scratch.take(wanted * request.sort.values_out.bytes)},
      keys_between_(select(
          request.sort.key_output, request.sort.keys_out,
          scratch.take((wanted && !request.sort.key_output) * request.sort.keys_in.bytes))) {}

void LongSegments::refuse_too_many(PlanBuilder& plan) const {
  plan.refuse_when(table_.bytes > UINT32_MAX,
                   "So many long segments would need a table of 4 GiB; use a config whose "
                   "segmented blocks are larger.");
}

// Passes go back and forth so that the last writes the output.
Elements LongSegments::destination(uint32_t pass) const {
  const SortRequest& sort = request_.sort;
  const Value passes_after = passes_ - (pass + 1);
  return select(passes_after & 1, spare_,
                Elements{select(passes_after, keys_between_, sort.keys_out), sort.values_out});
}

Elements LongSegments::source(uint32_t pass) const {
  if (pass > 0) return destination(pass - 1);
  return {request_.sort.keys_in, request_.sort.values_in};
}

Arguments LongSegments::piece_arguments(uint32_t pass, const Elements& out, bool writes_table,
                                        bool wholes) const {
  return request_.arguments(source(pass), out) + Arguments{{"summary", reads(summary_)},
                                                           {"pieces", reads(pieces_)},
                                                           {"table", Access{table_, writes_table}},
                                                           {"table_columns", piece_room_ + 1},
                                                           {"piece_keys", piece_keys_},
                                                           {"pass", pass},
                                                           {"takes_wholes", wholes}};
}

void LongSegments::plan_count_and_scan(PlanBuilder& plan, uint32_t pass) const {
  const Setting count = settings_["count"];
  const uint32_t invocations = target_.invocations(count["invocations"], 512);
  plan.when(passes_ > pass && may_have_pieces(), [&] {
    plan.dispatch_indirect(segmented_kernel(target_, "count_digits.comp", "", invocations,
                                            Macros().number("ROWS", count["rows"].number(8))),
                           summary_grid(summary_, kPieceGrid),
                           piece_arguments(pass, {{0, 0}, {0, 0}}, true, false));
    plan.barrier();
    plan.dispatch_indirect(segmented_kernel(target_, "scan_digits.comp", "", invocations),
                           summary_grid(summary_, kScanGrid),
                           {{"summary", reads(summary_)},
                            {"table", writes(table_)},
                            {"table_columns", piece_room_ + 1}});
  });
}

void LongSegments::plan_scatter(PlanBuilder& plan, uint32_t pass) const {
  for (const bool wholes : {false, true}) {
    const RadixTile& tile = wholes ? whole_tile_ : tile_;
    const Macros ranking = Macros()
                               .number("ROWS", tile.rows)
                               .choice("RANK_BY_ATOMICS", radix_.rank_by_atomics)
                               .choice("SERVE_LANES_BACKWARDS", radix_.serve_lanes_backwards);
    plan.when(passes_ > pass && (wholes || may_have_pieces()), [&] {
      plan.dispatch_indirect(
          segmented_kernel(target_, "scatter_pieces.comp", tile.name(), tile.invocations, ranking),
          summary_grid(summary_, wholes ? kWholeGrid : kPieceGrid),
          piece_arguments(pass, destination(pass), false, wholes));
      plan.barrier();
    });
  }
}

}  // namespace hotsort::gen
