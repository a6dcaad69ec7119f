#include "gen/operations/segmented_long.h"

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// Of templates/segmented/find_cuts.comp. Its cuts are within 3 cells a run of where the next size
// of cell leaves them, and a round moves two. So a size takes at most 51 rounds, and there are 30.
// Each round loops over the runs, which keeps them all within the least device.loop_iterations.
constexpr uint32_t kCutReach = 2, kMostCutRounds = 1600;

}  // namespace

LongSegments::LongSegments(PlanBuilder& plan, const Target& target, SegmentSource source,
                           const Value& longest_short, const Array& summary, Scratch& scratch)
    : plan_(plan),
      target_(target),
      source_(std::move(source)),
      settings_(read_tile_settings(target)),
      merges_(count_merges(longest_short)),
      piece_keys_(choose_piece_keys()),
      piece_room_((merges_ > 0) * most_pieces(longest_short)),
      summary_(summary),
      pieces_(scratch.take((!source_.rows) * piece_room_ * 8)),
      // The last piece of segments that overlap may read the cuts of one more.
      cuts_(scratch.take((merges_ > 0) * (piece_room_ + 1) * 4 << settings_.ways_log2)) {
  plan.refuse_when(
      source_.longest > max(longest_short, reach(kMaxMerges)),
      concat("A segment of more than ", reach(kMaxMerges), " elements would need over ", kMaxMerges,
             " merges; use a config whose segmented piece is larger."));
  plan.refuse_when(cuts_.bytes > UINT32_MAX,
                   "So many long segments would need a table of 4 GiB; use a config whose "
                   "segmented piece is larger.");
}

// The longest segment that so many merges serve.
uint64_t LongSegments::reach(uint32_t merges) const {
  return uint64_t{settings_.piece.elements()} << merges * settings_.ways_log2;
}

Value LongSegments::count_merges(const Value& longest_short) const {
  const Value pieces = ceil_div(source_.longest, settings_.piece.elements());
  return (source_.longest > longest_short) *
         min(max(ceil_div(ceil_log2(pieces), settings_.ways_log2), 1), kMaxMerges);
}

Value LongSegments::wave() const {
  return multiprocessors(target_, plan_) * settings_.piece.shape.workgroups_each;
}

// Shorter ones would save little time.
uint32_t LongSegments::least_piece_keys() const { return (settings_.piece.elements() + 3) / 4; }

// Pieces shrink until their last wave fills the device, but never so far as to need another merge.
Value LongSegments::choose_piece_keys() const {
  const uint32_t most = settings_.piece.elements();
  const Value in_waves = round_up(source_.segments * ceil_div(source_.longest, most), wave());
  const Value filling = select(source_.rows, ceil_div(source_.longest, in_waves / source_.segments),
                               ceil_div(source_.elements, wave()));
  const Value merged = select(source_.rows, merges_, 1);
  const Value least = ceil_div(source_.longest, Value(1) << merged * settings_.ways_log2);
  return min(max(max(filling, least), least_piece_keys()), most);
}

// For this count and every smaller one. A segment has at most one more than would be full.
Value LongSegments::most_pieces(const Value& longest_short) const {
  const Value full = min(source_.elements / least_piece_keys(),
                         max(source_.elements / settings_.piece.elements(), wave()));
  return select(source_.rows, source_.segments * ceil_div(source_.longest, least_piece_keys()),
                full + min(source_.segments, source_.elements / longest_short));
}

Arguments LongSegments::piece_list_arguments() const {
  return {{"pieces", writes(pieces_)}, {"piece_room", piece_room_}};
}

void LongSegments::plan_step(
    const KernelSource& kernel, uint32_t after,
    const std::function<Arguments(uint32_t merges, uint32_t share)>& arguments) const {
  const Value pieces_each = source_.rows * ceil_div(source_.longest, piece_keys_);
  for (uint32_t merges = kMaxMerges; merges > after; --merges) {
    if (merges > 1 && reach(merges - 1) >= target_.element.max_count()) continue;
    const uint32_t own_class = kLongClass + merges - 1;
    const Arguments all = arguments(merges, own_class) +
                          piece_arguments(summary_, pieces_, piece_keys_, own_class, pieces_each);
    plan_.when(source_.rows && merges_ == merges,
               [&] { plan_.dispatch(kernel, source_.segments * pieces_each, all); });
    plan_.when(!source_.rows && merges_ >= merges, [&] {
      source_.dispatch_listed(plan_, kernel, summary_, class_grid(own_class), piece_room_, all);
    });
  }
}

void LongSegments::plan_pieces(const SourceArguments& source) const {
  plan_step(settings_.piece.kernel(target_, source_), 0,
            [&](uint32_t merges, uint32_t share) { return source({false, true, merges, share}); });
}

void LongSegments::plan_merges(const SourceArguments& source) const {
  const Macros ways = Macros().number("WAYS_LOG2", settings_.ways_log2);
  const uint32_t lanes = target_.device().lanes, offers = 2 * kCutReach << settings_.ways_log2;
  const KernelSource find_cuts =
      source_.kernel(target_, "segmented/find_cuts.comp", "", std::max(offers, lanes),
                     Macros(ways)
                         .choice("USES_SPARE", true)
                         .choice("ELEMENT_WORDS", target_.element.key_words() + 1)
                         .number("REACH", kCutReach)
                         .number("MOST_ROUNDS", kMostCutRounds));
  const KernelSource merge =
      settings_.piece.kernel(target_, source_, "segmented/merge_runs.comp", ways);
  for (uint32_t done = 0; done < kMaxMerges; ++done) {
    for (const bool stores : {false, true}) {
      plan_step(stores ? merge : find_cuts, done, [&](uint32_t merges, uint32_t share) {
        return source({true, stores, merges - done - 1, share}) +
               Arguments{{"merges_done", done}, {"cuts", Access{cuts_, !stores, share}}};
      });
      plan_.barrier();
    }
  }
}

}  // namespace hotsort::gen
