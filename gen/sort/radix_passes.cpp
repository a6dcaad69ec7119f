#include "gen/sort/radix_passes.h"

#include <algorithm>

#include "gen/plan/by_count.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// The words of templates/sort/radix/summary.glsl. Tickets have a cache line to themselves.
constexpr uint32_t kSummaryVarying = 0;
constexpr uint32_t kSummarySkipped = 1;
constexpr uint32_t kSummaryUncounted = 2;
constexpr uint32_t kSummaryLongRuns = 3;
constexpr uint32_t kSummaryFoldable = 4;
constexpr uint32_t kSummaryReference = 6;
constexpr uint32_t kSummaryDistances = 8;
constexpr uint32_t kSummaryCopied = 10;
constexpr uint32_t kSummaryTickets = 32;
constexpr uint32_t kSummaryStarts = 64;

constexpr uint32_t kMaxFillingChunks = 768;  // Keeps their table under 1 MiB.

// Polls in vain of one workgroup. They fit the iterations that Ranking::most_turns() leaves.
constexpr uint32_t kMaxPolls = 16384;
// The tiles that one may have to count for others. A driver that cuts loops runs on a CPU, where at
// most 32 tiles are under way; the rest allows for those that a test holds back among them.
constexpr uint32_t kMaxMissingTiles = 64;

// Enough workgroups to fill the device, and for none to take more than `max_turns` of the items.
Value looping_grid(const Value& items, const Value& filling, uint64_t max_turns) {
  return min(items, round_up(ceil_div(items, max_turns), filling));
}

}  // namespace

RadixPasses::RadixPasses(const Target& target, PlanBuilder& plan, const SortRequest& request,
                         const RadixSettings& settings, Scratch& scratch)
    : target_(target),
      plan_(plan),
      request_(request),
      settings_(settings),
      digits_(settings.ranking.passes(request)),
      spare_(take_elements(scratch, request.element, request.count)),
      // Keys need two arrays to go between, even where the caller wants none back.
      keys_out_(select(request.key_output, request.out.keys,
                       scratch.take((!request.key_output) * spare_.keys.bytes))),
      rest_out_(scratch.take(rest_bytes())),
      rest_spare_(scratch.take(rest_bytes())),
      table_(scratch.take(table_rows(settings.tiles) * radix() * 4)),
      summary_(scratch.take((kSummaryStarts + max_passes() * radix()) * uint64_t{4})) {}

// See records_in() in templates/lib/records.glsl.
Value RadixPasses::rest_bytes() const {
  const uint64_t granule = std::ranges::max(settings_.tiles, {}, &RadixTile::elements).elements();
  return request_.element.fills_records() ? min(request_.count, 2 * granule) * 8 : 0;
}

Arguments RadixPasses::arguments() const {
  return request_.arguments() + Arguments{{"others_up_to", request_.device_count.guest_up_to}};
}

Macros RadixPasses::summary_macros() const {
  return settings_.ranking.digit_macros()
      .number("SUMMARY_VARYING", kSummaryVarying)
      .number("SUMMARY_SKIPPED", kSummarySkipped)
      .number("SUMMARY_UNCOUNTED", kSummaryUncounted)
      .number("SUMMARY_LONG_RUNS", kSummaryLongRuns)
      .number("SUMMARY_FOLDABLE", kSummaryFoldable)
      .number("SUMMARY_REFERENCE", kSummaryReference)
      .number("SUMMARY_DISTANCES", kSummaryDistances)
      .number("SUMMARY_COPIED", kSummaryCopied)
      .number("SUMMARY_TICKETS", kSummaryTickets)
      .number("SUMMARY_STARTS", kSummaryStarts)
      .number("RUNS_PASS", kRunsPass);
}

void RadixPasses::plan_clear() {
  const uint32_t clearing = settings_.histogram.invocations;
  const Value words = summary_.bytes / 4;
  plan_.dispatch(target_.kernel("sort/radix/clear.comp", "", clearing, summary_macros()),
                 ceil_div(words, clearing),
                 arguments() + Arguments{{"summary", writes(summary_)}, {"words", words}});
}

void RadixPasses::plan_passes() {
  plan_.barrier();
  request_.after_first_barrier();
  ByCount by_count(plan_, request_.expected_count());
  for (const RadixTile& tile : settings_.tiles)
    by_count.up_to(tile.up_to, [&] { plan_with(tile); });
}

uint32_t RadixPasses::max_turns(const RadixTile& tile) const {
  if (settings_.look_back && settings_.hold_back == 1) return 1;
  return Ranking::most_turns(target_, tile,
                             settings_.look_back ? kMaxMissingTiles * (tile.rows + 4) : 0);
}

Value RadixPasses::workgroups(const RadixTile& tile, const Value& count) const {
  const Value wave = settings_.look_back ? filling(tile) : min(filling(tile), kMaxFillingChunks);
  return looping_grid(ceil_div(count, tile.elements()), wave, max_turns(tile));
}

// The most that this count or any smaller one needs, with any of `tiles`.
Value RadixPasses::table_rows(std::span<const RadixTile> tiles) const {
  if (tiles.empty()) return 0;
  const RadixTile& tile = tiles.front();
  const Value count = select(request_.expected_count() <= tile.up_to, request_.count, tile.up_to);
  return max(settings_.look_back ? ceil_div(count, tile.elements()) : workgroups(tile, count),
             table_rows(tiles.subspan(1)));
}

void RadixPasses::plan_with(const RadixTile& tile) {
  if (settings_.look_back && settings_.hold_back == 1) {
    const uint64_t most = target_.device().loop_iterations / 2 / (tile.rows + 4) * tile.elements();
    plan_.refuse_when(
        request_.count > most,
        concat("With radix.test.hold_back at 1, a tile counts all those before it, so "
               "more than ",
               most, " elements would pass device.loop_iterations."));
  }
  plan_histogram(tile);
  // See running_passes() in templates/sort/radix/schedule.glsl.
  const Value passes = round_up(max(digits_, 1), 1 + some_in_place());
  for (uint32_t pass = 0; pass < max_passes(); ++pass) {
    plan_.when(passes > pass, [&] {
      if (settings_.look_back) {
        plan_onesweep(tile, pass);
      } else {
        plan_count_scan_scatter(tile, pass);
      }
    });
  }
}

void RadixPasses::plan_histogram(const RadixTile& tile) {
  const RadixTile& shape = settings_.histogram;
  // A folded grid has spare workgroups, which would count some tiles again. Only a tiny shape needs
  // so many, and its turns are short.
  const Value grid = min(looping_grid(ceil_div(request_.count, shape.elements()), filling(shape),
                                      target_.device().loop_iterations / 256),
                         PlanBuilder::kMaxGridAxis);
  const auto dispatch = [&](bool may_copy) {
    plan_.dispatch(
        target_.kernel("sort/radix/histogram.comp", may_copy ? "in place" : "", shape.invocations,
                       summary_macros().number("ROWS", shape.rows).choice("MAY_COPY", may_copy)),
        grid,
        arguments() +
            Arguments{{"keys_in", reads(request_.in.keys)},
                      {"values_in", reads(request_.in.values)},
                      {"keys_spare", Access{spare_.keys, may_copy}},
                      {"values_spare", Access{spare_.values, may_copy}},
                      {"summary", writes(summary_)},
                      {"look_back", writes(table_)},
                      {"workgroups", grid},
                      {"look_back_tile_elements", settings_.look_back ? tile.elements() : 0}});
  };
  plan_.when(!some_in_place(), [&] { dispatch(false); });
  plan_.when(some_in_place(), [&] { dispatch(true); });
}

void RadixPasses::plan_onesweep(const RadixTile& tile, uint32_t pass) {
  const Macros macros = Macros()
                            .number("WINDOW", settings_.window)
                            .number("PATIENCE", settings_.patience)
                            .number("MAX_POLLS", kMaxPolls)
                            .number("MAX_TURNS", max_turns(tile))
                            .number("HOLD_BACK", settings_.hold_back);
  plan_step(tile_kernel("onesweep", tile, macros), workgroups(tile, request_.count), tile, pass,
            true);
}

void RadixPasses::plan_count_scan_scatter(const RadixTile& tile, uint32_t pass) {
  const Value chunks = workgroups(tile, request_.count);
  plan_step(tile_kernel("count", tile), chunks, tile, pass, false);
  plan_step(tile_kernel("scan", tile), radix(), tile, pass, false);
  plan_step(tile_kernel("scatter", tile), chunks, tile, pass, true);
}

KernelSource RadixPasses::tile_kernel(const std::string& name, const RadixTile& tile,
                                      const Macros& more) const {
  return target_.kernel("sort/radix/" + name + ".comp", tile.name(), tile.invocations,
                        summary_macros().add(settings_.ranking.macros(tile)).add(more));
}

void RadixPasses::plan_step(const KernelSource& kernel, const Value& grid, const RadixTile& tile,
                            uint32_t pass, bool moves_elements) {
  plan_pass_kernel(kernel, grid, pass, moves_elements,
                   {{"summary", Access{summary_, settings_.look_back}},
                    {"table", Access{table_, settings_.look_back || !moves_elements}},
                    {"workgroups", workgroups(tile, request_.count)}});
}

void RadixPasses::plan_pass_kernel(const KernelSource& kernel, const Value& grid, uint32_t pass,
                                   bool moves_elements, const Arguments& own) {
  const Value all_in_place =
      request_.keys_in_place() && (request_.element.value_bytes == 0 || request_.values_in_place());
  plan_.barrier();
  plan_.dispatch(kernel, grid,
                 arguments() + own +
                     Arguments{{"keys_in", reads(request_.in.keys)},
                               {"values_in", reads(request_.in.values)},
                               {"keys_out", Access{keys_out_, moves_elements}},
                               {"values_out", Access{request_.out.values, moves_elements}},
                               {"keys_spare", Access{spare_.keys, moves_elements}},
                               {"values_spare", Access{spare_.values, moves_elements}},
                               {"rest_out", Access{rest_out_, moves_elements}},
                               {"rest_spare", Access{rest_spare_, moves_elements}},
                               {"pass_index", pass},
                               {"some_in_place", some_in_place()},
                               {"all_in_place", all_in_place}});
}

void plan_one_tile(const Target& target, PlanBuilder& plan, const SortRequest& request,
                   const RadixTile& tile, const Value& most_count) {
  plan.dispatch(target.kernel("sort/radix/one_tile.comp", tile.name(), tile.invocations,
                              read_ranking(target).macros(tile)),
                1,
                request.arguments() + Arguments{{"keys_in", reads(request.in.keys)},
                                                {"values_in", reads(request.in.values)},
                                                {"keys_out", writes(request.out.keys)},
                                                {"values_out", writes(request.out.values)},
                                                {"most_count", most_count}});
}

}  // namespace hotsort::gen
