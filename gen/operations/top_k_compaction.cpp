#include "gen/operations/top_k_compaction.h"

#include <algorithm>

#include "gen/plan/by_count.h"

namespace hotsort::gen {
namespace {

// Each chunk has a table, so beyond a first few they must have so many keys each.
constexpr uint32_t kFreeChunks = 128;
constexpr uint32_t kKeysPerChunk = 16384;

// There is room for the keys that so many of the sample stand for. Its bound admits 32 on purpose.
constexpr uint32_t kSpareSamples = 96;
// Where more of a row wins, keeping the likely winners saves little.
constexpr uint32_t kKeysPerKeptWinner = 8;

class CompactionPlanner {
 public:
  CompactionPlanner(const TopKRequest& request, const Value& to_results, const Elements& winners)
      : request_(request),
        plan_(request.plan),
        settings_(request.settings.compaction),
        tile_(settings_.tile),
        to_results_(to_results),
        winners_(winners) {}

  void plan(Scratch& scratch) {
    const Value &rows = request_.rows, &length = request_.length;
    const Elements kept = take_elements(scratch, {request_.key_bytes * 8, 4}, rows * row_room());
    // Rows that would get one chunk each are taken whole, if the limit on loops allows.
    const Value most_rows =
        select(length <= settings_.most_chunk_tiles * tile_.keys(), filling_chunks() / 2, rows);
    const Value is_long = length > settings_.whole_up_to;
    const Value has_chunks = is_long && rows <= most_rows;

    Alternatives alternatives(scratch);
    alternatives.add(
        1, [&](Scratch& own) { plan_.when(!has_chunks, [&] { plan_whole_rows(kept, own); }); });
    alternatives.add(is_long, [&](Scratch& own) {
      plan_.when(has_chunks, [&] { plan_chunks(min(rows, most_rows), kept, own); });
    });
  }

 private:
  // No digit spans two words, so the last of each may be short.
  uint32_t word_bits() const { return std::min(request_.key_bits, 32U); }
  uint32_t word_passes() const { return (word_bits() + tile_.digit_bits - 1) / tile_.digit_bits; }
  uint32_t passes() const { return word_passes() * request_.key_bytes / 4; }
  uint32_t last_bins() const {
    return 1U << (word_bits() - (word_passes() - 1) * tile_.digit_bits);
  }

  // The layouts of templates/top_k/summary.glsl and chunks.glsl.
  uint32_t summary_histograms() const { return 4 * passes(); }
  uint32_t summary_words() const {
    return summary_histograms() + ((passes() - 1) << tile_.digit_bits) + std::max(last_bins(), 4U);
  }
  uint32_t table_words() const { return last_bins() + 2; }

  KernelSource kernel(const std::string& name) const {
    return request_.kernel(name, "", tile_.invocations,
                           request_.row_macros(4)
                               .number("QUADS", tile_.quads)
                               .number("DIGIT_BITS", tile_.digit_bits)
                               .number("PASSES", passes())
                               .number("SUMMARY_HISTOGRAMS", summary_histograms())
                               .number("SUMMARY_WORDS", summary_words())
                               .number("TABLE_WORDS", table_words()));
  }

  // Rows of winners in scratch are `filled` apart, and a k of that selects the same keys.
  Arguments winner_arguments() const {
    const Value row_slots = min(request_.k, round_up(request_.length, 4));
    return request_.common_arguments(select(to_results_, request_.k, request_.filled)) +
           request_.input_arguments() +
           Arguments{{"keys_out", writes(select(to_results_, request_.keys_out(), winners_.keys))},
                     {"indices_out",
                      writes(select(to_results_, request_.indices_out(), winners_.values))},
                     {"writes_keys", !to_results_ || request_.writes_keys},
                     {"writes_indices", !to_results_ || request_.writes_indices},
                     {"row_slots", select(to_results_, row_slots, request_.filled)},
                     {"are_results", to_results_}};
  }

  Value filling_chunks() const {
    return multiprocessors(request_.target, plan_) * settings_.chunks_per_multiprocessor;
  }

  // For the keys that a sample shows to be likely winners, with a margin for its error.
  Value row_room() const {
    const Value& length = request_.length;
    const Value gains =
        request_.rows * length >= settings_.sample_from && length > 2 * tile_.keys();
    const Value winners = min(request_.filled, length / kKeysPerKeptWinner);
    return gains * (winners + winners / 4 + length / std::max(tile_.keys() / kSpareSamples, 32U));
  }

  // Of one workgroup.
  Value kept_room(const Value& row_chunks) const {
    return (request_.filled <= request_.length / kKeysPerKeptWinner) *
           (row_room() / row_chunks / 4 * 4);
  }

  Arguments kept_arguments(const Elements& kept, const Value& row_chunks, bool writes) const {
    return {{"kept_keys", Access{kept.keys, writes}},
            {"kept_indices", Access{kept.values, writes}},
            {"kept_room", kept_room(row_chunks)}};
  }

  void plan_whole_rows(const Elements& kept, Scratch& scratch) const {
    const Array counts = scratch.take((row_room() > 0) * request_.rows * 4);
    plan_.when(kept_room(1) > 0, [&] {
      plan_.dispatch(kernel("keep_likely"), request_.rows,
                     request_.common_arguments() + request_.input_arguments() +
                         kept_arguments(kept, 1, true) +
                         Arguments{{"kept_counts", writes(counts)}});
      plan_.barrier();
    });
    plan_.dispatch(kernel("whole_rows"), request_.rows,
                   winner_arguments() + kept_arguments(kept, 1, false) +
                       Arguments{{"kept_counts", reads(counts)}});
  }

  // `rows` is the request's number wherever the steps run.
  void plan_chunks(const Value& rows, const Elements& kept, Scratch& scratch) const {
    const Value tiles = ceil_div(request_.length, tile_.keys());
    const Value filling =
        min(filling_chunks(), rows * request_.length / kKeysPerChunk + kFreeChunks);
    const Value least_chunks = ceil_div(tiles, settings_.most_chunk_tiles);
    const Value row_chunks = ceil_div(tiles, ceil_div(tiles, max(filling / rows, least_chunks)));

    const Array summaries = scratch.take(rows * summary_words() * 4);
    // Room for the most chunks, so that it never shrinks as the request grows.
    const Array tables =
        scratch.take(min(rows * tiles, max(filling, rows * least_chunks)) * table_words() * 4);
    plan_.refuse_when(max(summaries.bytes, tables.bytes) > UINT32_MAX,
                      "So many long rows would need histograms of 4 GiB; use a config whose top_k "
                      "compaction has larger tiles.");

    const Arguments rows_in = request_.common_arguments() + request_.input_arguments();
    const auto chunks = [&](bool counts, bool keeps) {
      return kept_arguments(kept, row_chunks, keeps) +
             Arguments{{"summaries", Access{summaries, counts}},
                       {"tables", Access{tables, counts}},
                       {"row_chunks", row_chunks}};
    };
    plan_.dispatch(kernel("start_chunks"), rows,
                   rows_in + Arguments{{"summaries", writes(summaries)},
                                       {"samples", kept_room(row_chunks) > 0}});
    for (uint32_t pass = 0; pass < passes(); ++pass) {
      plan_.barrier();
      plan_.dispatch(kernel("count_chunks"), rows * row_chunks,
                     rows_in + chunks(true, pass == 0) + Arguments{{"pass", pass}});
    }
    plan_.barrier();
    plan_.dispatch(kernel("compact_chunks"), rows * row_chunks,
                   winner_arguments() + chunks(false, false));
  }

  const TopKRequest& request_;
  PlanBuilder& plan_;
  const CompactionSettings& settings_;
  const TopKTile& tile_;
  Value to_results_;
  Elements winners_;
};

}  // namespace

void plan_compaction(const TopKRequest& request, const Value& to_results, const Elements& winners,
                     Scratch& scratch) {
  CompactionPlanner(request, to_results, winners).plan(scratch);
}

}  // namespace hotsort::gen
