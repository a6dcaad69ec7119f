#include "gen/operations/top_k_compaction.h"

#include <algorithm>

#include "gen/plan/by_count.h"

namespace hotsort::gen {
namespace {

// Each chunk has a table, so beyond a first few they must have so many keys each.
constexpr uint32_t kFreeChunks = 128;
constexpr uint32_t kKeysPerChunk = 16384;

// Where more of a row wins, keeping the likely winners saves little.
constexpr uint32_t kKeysPerKeptWinner = 8;
// A sample admits a quarter more than the winners, and about one in so many keys besides.
constexpr uint32_t kKeysPerLikelyLoser = 100;
// There is room for one in so many.
constexpr uint32_t kKeysPerSpareSlot = 20;
constexpr uint32_t kLeastRoom = 8;  // Of a chunk, whose note takes four slots.

// Rows that fill the device are cut further, so that its last wave is short. Each chunk takes a
// sample, so it must have so many tiles.
constexpr uint32_t kWaves = 4;
constexpr uint32_t kTilesPerSample = 16;

class CompactionPlanner {
 public:
  CompactionPlanner(const TopKRequest& request, const Value& to_results, const Elements& winners)
      : request_(request),
        plan_(request.plan),
        settings_(request.settings.compaction),
        narrow_(settings_.narrow),
        wide_(settings_.wide),
        rows_(request.rows),
        length_(request.length),
        multiprocessors_(multiprocessors(request.target, plan_)),
        to_results_(to_results),
        winners_(winners) {}

  void plan(Scratch& scratch) {
    const Elements kept = take_elements(scratch, {request_.key_bytes * 8, 4}, rows_ * row_room());
    // A sample costs a dispatch, which must spare a workgroup more than a tile or two.
    const Value few_rows = rows_ <= multiprocessors_;
    const Value samples = request_.filled <= length_ / kKeysPerKeptWinner &&
                          length_ > select(few_rows, wide_.keys(), 0) && row_room() > 0;
    const Value selected_from = select(
        samples, request_.filled + request_.filled / 4 + length_ / kKeysPerLikelyLoser, length_);

    // If the sample is bad, a workgroup that takes a whole row reads all of it.
    const uint64_t most_whole = std::min(narrow_.most_keys, wide_.most_keys);
    const Value most_rows = select(length_ <= most_whole, multiprocessors_ / 2, rows_);
    const Value has_chunks =
        length_ > most_whole || (selected_from > settings_.whole_up_to && rows_ <= most_rows);
    const Value is_wide = selected_from > select(few_rows, narrow_.keys() * 5 / 8, wide_.keys());
    plan_.when(!has_chunks, [&] { plan_whole_rows(samples, is_wide, kept); });
    Alternatives(scratch).add(
        length_ > std::min<uint64_t>(settings_.whole_up_to, most_whole), [&](Scratch& own) {
          plan_.when(has_chunks, [&] { plan_chunks(samples, min(rows_, most_rows), kept, own); });
        });
  }

 private:
  // No digit spans two words, so the last of each may be short.
  uint32_t word_bits() const { return std::min(request_.key_bits, 32U); }
  uint32_t word_passes() const {
    return (word_bits() + narrow_.digit_bits - 1) / narrow_.digit_bits;
  }
  uint32_t passes() const { return word_passes() * request_.key_bytes / 4; }
  uint32_t last_bins() const {
    return 1U << (word_bits() - (word_passes() - 1) * narrow_.digit_bits);
  }

  // The layouts of templates/top_k/summary.glsl and chunks.glsl.
  uint32_t summary_histograms() const { return 4 * passes(); }
  uint32_t summary_words() const {
    return summary_histograms() + ((passes() - 1) << narrow_.digit_bits) +
           std::max(last_bins(), 4U);
  }
  uint32_t table_words() const { return last_bins() + 1; }

  KernelSource kernel(const std::string& name, const TopKTile& tile,
                      const Macros& more = {}) const {
    return request_.kernel(name, tile == narrow_ ? "" : "wide", tile.invocations,
                           request_.row_macros(4)
                               .number("QUADS", tile.quads)
                               .number("DIGIT_BITS", tile.digit_bits)
                               .number("STAGED_WORDS", tile.staged_words)
                               .add(more));
  }

  KernelSource chunks_kernel(const std::string& name) const {
    return kernel(name, narrow_,
                  Macros()
                      .number("PASSES", passes())
                      .number("SUMMARY_HISTOGRAMS", summary_histograms())
                      .number("SUMMARY_WORDS", summary_words())
                      .number("TABLE_WORDS", table_words()));
  }

  void with_tile(const Value& is_wide, const std::function<void(const TopKTile&)>& body) const {
    if (wide_ == narrow_) return body(narrow_);
    plan_.when(is_wide, [&] { body(wide_); });
    plan_.when(!is_wide, [&] { body(narrow_); });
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

  // For the keys that a sample shows to be likely winners, with a margin for its error.
  Value row_room() const {
    const Value winners = min(request_.filled, length_ / kKeysPerKeptWinner);
    return (length_ > 2 * narrow_.keys()) * (winners + winners / 4 + length_ / kKeysPerSpareSlot);
  }

  // Of one chunk, or 0 for no sample.
  Value kept_room(const Value& samples, const Value& row_chunks) const {
    const Value room = row_room() / row_chunks / 4 * 4;
    return (samples && room >= kLeastRoom) * room;
  }

  static Arguments kept_arguments(const Elements& kept, const Value& room, const Value& row_chunks,
                                  bool writes) {
    return {{"kept_keys", Access{kept.keys, writes}},
            {"kept_indices", Access{kept.values, writes}},
            {"kept_room", room},
            {"row_chunks", row_chunks}};
  }

  void keep_likely(const TopKTile& tile, const Elements& kept, const Value& room,
                   const Value& row_chunks, const Array& summaries, uint32_t row_words) const {
    plan_.dispatch(kernel("keep_likely", tile, Macros().number("SAMPLES", tile.samples)),
                   rows_ * row_chunks,
                   request_.common_arguments() + request_.input_arguments() +
                       kept_arguments(kept, room, row_chunks, true) +
                       Arguments{{"summaries", writes(summaries)}, {"summary_words", row_words}});
  }

  void plan_whole_rows(const Value& samples, const Value& is_wide, const Elements& kept) const {
    const Value is_small = rows_ <= multiprocessors_ &&
                           rows_ * length_ <= multiprocessors_ * kTilesPerSample * narrow_.keys();
    const Value filling =
        multiprocessors_ * select(is_small, wide_.per_multiprocessor, narrow_.per_multiprocessor);
    const Value wanted = max(filling / rows_, min(kWaves * filling / rows_,
                                                  length_ / (kTilesPerSample * narrow_.keys())));
    const Value most =
        min(length_ / narrow_.keys(), std::min(narrow_.invocations, wide_.invocations));
    const Value row_chunks = max(samples * min(wanted, most), 1);
    const Value room = kept_room(samples, row_chunks);
    plan_.when(room > 0, [&] {
      with_tile(is_small, [&](const TopKTile& tile) {
        keep_likely(tile, kept, room, row_chunks, kept.keys.part(0, 0), 0);
      });
      plan_.barrier();
    });
    with_tile(is_wide, [&](const TopKTile& tile) {
      plan_.dispatch(kernel("whole_rows", tile), rows_,
                     winner_arguments() + kept_arguments(kept, room, row_chunks, false));
    });
  }

  // `rows` is the request's number wherever the steps run.
  void plan_chunks(const Value& samples, const Value& rows, const Elements& kept,
                   Scratch& scratch) const {
    const Value tiles = ceil_div(length_, narrow_.keys());
    const Value filling = min(multiprocessors_ * narrow_.per_multiprocessor,
                              rows * length_ / kKeysPerChunk + kFreeChunks);
    const Value least_chunks = ceil_div(length_, narrow_.most_keys);
    const Value row_chunks = ceil_div(tiles, ceil_div(tiles, max(filling / rows, least_chunks)));

    const Array summaries = scratch.take(rows * summary_words() * 4);
    // Room for the most chunks, so that it never shrinks as the request grows.
    const Array tables =
        scratch.take(min(rows * tiles, max(filling, rows * least_chunks)) * table_words() * 4);
    plan_.refuse_when(max(summaries.bytes, tables.bytes) > UINT32_MAX,
                      "So many long rows would need histograms of 4 GiB; use a config whose top_k "
                      "compaction has larger tiles.");

    const Value room = kept_room(samples, row_chunks);
    const auto chunks = [&](bool counts) {
      return kept_arguments(kept, room, row_chunks, false) +
             Arguments{{"summaries", Access{summaries, counts}},
                       {"tables", Access{tables, counts}}};
    };
    keep_likely(narrow_, kept, room, row_chunks, summaries, summary_words());
    for (uint32_t pass = 0; pass < passes(); ++pass) {
      plan_.barrier();
      plan_.dispatch(chunks_kernel("count_chunks"), rows * row_chunks,
                     request_.common_arguments() + request_.input_arguments() + chunks(true) +
                         Arguments{{"pass", pass}});
    }
    plan_.barrier();
    plan_.dispatch(chunks_kernel("compact_chunks"), rows * row_chunks,
                   winner_arguments() + chunks(false));
  }

  const TopKRequest& request_;
  PlanBuilder& plan_;
  const CompactionSettings& settings_;
  const TopKTile& narrow_;
  const TopKTile& wide_;
  Value rows_, length_, multiprocessors_;
  Value to_results_;
  Elements winners_;
};

}  // namespace

void plan_compaction(const TopKRequest& request, const Value& to_results, const Elements& winners,
                     Scratch& scratch) {
  CompactionPlanner(request, to_results, winners).plan(scratch);
}

}  // namespace hotsort::gen
