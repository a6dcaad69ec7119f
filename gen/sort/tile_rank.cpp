#include "gen/sort/tile_rank.h"

#include "gen/support/error.h"

namespace hotsort::gen {

std::string RadixTile::name() const { return concat(invocations, "x", rows); }

Value Ranking::passes(const SortRequest& request) const {
  return ceil_div(request.value_bits(), digit_bits) + ceil_div(request.key_bits(), digit_bits);
}

uint32_t Ranking::most_passes(ElementWidth element) const {
  const auto digits = [&](uint32_t bits) { return (bits + digit_bits - 1) / digit_bits; };
  return (digits(element.key_bits) + digits(element.value_bytes * 8) + 1) / 2 * 2;
}

uint32_t Ranking::counters(const Target& target, uint32_t invocations) const {
  const uint32_t stride = (invocations / target.device().lanes) | 1;
  return (((radix() * stride + invocations - 1) / invocations) | 1) * invocations;
}

// A word for each digit, the scan's sums, a few flags, and the words that emulated subgroups offer.
uint32_t Ranking::room_words(const Target& target, uint32_t invocations) const {
  const DeviceLimits& device = target.device();
  return device.shared_bytes / 4 - radix() - invocations / device.lanes - 8 -
         (device.emulated ? invocations : 0);
}

// The loops over a word's rounds and over their passes each turn once more than they work. One
// round may be repeated, and the bins are compared two at a time.
uint32_t Ranking::tile_sort_iterations(const RadixTile& tile, ElementWidth element) const {
  const uint32_t passes = (31 + digit_bits) / digit_bits, rounds = (passes + 1) / 2;
  return element.words() * (passes * (tile.rows + 2) + 2 * rounds + 2) + 24;
}

uint32_t Ranking::most_turns(const Target& target, const RadixTile& tile,
                             uint32_t other_iterations) {
  const uint64_t share = (target.device().loop_iterations + 1) / 8 * 5;
  return static_cast<uint32_t>(share / (iterations(tile) + other_iterations));
}

Macros Ranking::macros(const RadixTile& tile) const {
  return digit_macros()
      .number("ROWS", tile.rows)
      .choice("PREFETCH", tile.prefetch)
      .choice("RANK_BY_ATOMICS", by_atomics)
      .choice("SERVE_LANES_BACKWARDS", serve_lanes_backwards);
}

}  // namespace hotsort::gen
