#include "gen/sort/sample_settings.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gen/sort/radix_settings.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// Places and sizes are 16-bit numbers.
constexpr uint32_t kMostBlockKeys = 65535;
// The sure path's time grows with the square of this.
constexpr uint64_t kMostChunks = 512;

// What is left of shared memory beside the sums, the bounds, a few flags and any emulation of
// subgroups.
uint32_t block_words(const Target& target, uint32_t invocations) {
  const DeviceLimits& device = target.device();
  const uint32_t others = 20 + invocations / device.lanes + (device.emulated ? invocations : 0);
  return std::min(kMostBlockKeys, device.shared_bytes / 4 - others);
}

uint32_t read_block_rows(const Target& target, const Setting& setting, uint32_t invocations,
                         uint32_t usual) {
  const uint32_t most = block_words(target, invocations) / invocations;
  const uint32_t rows = setting.number(std::min(usual, most));
  if (rows > most) {
    setting.fail(concat("must be at most ", most, ", not ", rows, ", since device.shared_bytes is ",
                        target.device().shared_bytes));
  }
  return rows;
}

// A narrow subgroup's device has few registers for each lane.
uint32_t usual_block_rows(const Target& target) {
  constexpr uint32_t kByWords[] = {15, 15, 9, 5};
  return target.device().lanes < 32 ? 5 : kByWords[target.element.words() - 1];
}

// The stated shape, with digits of up to `digit_bits`. What does not fit beside `words_each` for
// each digit gives way: first the digits' width, then the invocations, and then the rows.
SampleKernel fit_kernel(const Target& target, const Setting& setting, uint32_t usual_invocations,
                        uint32_t digit_bits, uint32_t words_each) {
  SampleKernel kernel{.ranking = read_ranking(target)};
  uint32_t& invocations = kernel.tile.invocations;
  invocations = target.invocations(setting["invocations"],
                                   std::min(32 * target.device().lanes, usual_invocations));
  const uint32_t rows =
      read_block_rows(target, setting["rows"], invocations, usual_block_rows(target));
  const auto room = [&] {
    const uint32_t words = block_words(target, invocations);
    return words - std::min(words, words_each * kernel.ranking.radix());
  };
  for (kernel.ranking.digit_bits = digit_bits;
       std::max(kernel.ranking.counters(target, invocations), 2 * invocations) > room();) {
    if (kernel.ranking.digit_bits > 6) {
      --kernel.ranking.digit_bits;
    } else {
      invocations = target.invocations(invocations / 2);
    }
  }
  kernel.tile.rows = std::min(rows, room() / invocations);
  const uint32_t words =
      std::max(kernel.ranking.counters(target, invocations), kernel.tile.elements()) +
      words_each * kernel.ranking.radix();
  kernel.tile.workgroups_each = setting["workgroups_per_multiprocessor"].number(
      std::clamp(target.device().shared_bytes / 4 / words, 1U, std::max(512 / invocations, 1U)));
  return kernel;
}

// How much larger than the mean a block must be, for about one bucket in 10,000 to overflow it.
double headroom(uint32_t oversampling) {
  return 1 + 4 / std::sqrt(oversampling) + 4.0 / oversampling;
}

// The same for about one in 12. That is still faster than three dispatches for every digit, unless
// the finish must emulate its subgroups.
double tight_headroom(uint32_t oversampling) { return 1 + 1.55 / std::sqrt(oversampling); }

// The largest bucket that the sure path sorts within the limit on loops, whatever its elements are.
uint64_t surest_count(const Target& target, const SampleKernel& finish) {
  const uint64_t each_step = finish.ranking.tile_sort_iterations(finish.tile, target.element);
  uint64_t chunks = 2;
  while (chunks < kMostChunks &&
         (chunks + 1) * chunks / 2 * each_step <= target.device().loop_iterations) {
    ++chunks;
  }
  return chunks * (finish.tile.elements() / 2);
}

SampleTier read_tier(const Target& target, const Setting& setting, bool tight) {
  SampleTier tier;
  if (setting["finish"]["rows"].number(2) < 2)
    setting["finish"]["rows"].fail("must be at least 2, not 1");
  tier.finish = fit_kernel(target, setting["finish"], 512, 8, 0);
  // Wider digits pay where their counters are no more than the elements.
  const SampleKernel wider = fit_kernel(target, setting["finish"], 512, 9, 0);
  if (wider.ranking.counters(target, wider.tile.invocations) <= tier.finish.tile.elements())
    tier.finish = wider;
  // A splitter is a key, a value and a position. Three words may be laid out as four.
  const uint32_t splitter_words = 2 * target.element.key_words() + target.element.value_words();
  const uint32_t buckets = setting["buckets"].number(target.device().lanes < 32 ? 128 : 256);
  tier.split = fit_kernel(target, setting["split"], 256,
                          std::max<uint32_t>(std::bit_width(buckets - 1), 6), splitter_words + 1);

  tier.sample.invocations =
      target.invocations(setting["sample"]["invocations"], tier.split.tile.invocations);
  const uint32_t sample_room = (block_words(target, 0) - 32) / target.element.key_words();
  const uint32_t usual_rows =
      std::clamp(16 * buckets / tier.sample.invocations, 1U, usual_block_rows(target) + 3);
  tier.sample.rows =
      std::min(setting["sample"]["rows"].number(usual_rows), sample_room / tier.sample.invocations);
  const uint32_t samples = tier.sample.elements();
  tier.buckets = std::min({buckets, tier.split.ranking.radix(), samples});
  tier.oversampling = setting["oversampling"].number(std::min(samples / tier.buckets, 16U));
  const auto safe_keys = [&](uint32_t oversampling) {
    return std::max(static_cast<uint32_t>(tier.finish.tile.elements() / headroom(oversampling)),
                    1U);
  };
  tier.safe_keys = safe_keys(tier.oversampling);
  tier.bucket_keys = setting["bucket_keys"].number(std::clamp(tier.safe_keys, 16U, 256U));
  const uint32_t samples_each = std::min(tier.oversampling, samples / tier.buckets);
  const auto tight_keys =
      static_cast<uint32_t>(tier.finish.tile.elements() / tight_headroom(samples_each));
  tier.up_to = setting["up_to"].number(tier.buckets *
                                       std::max(safe_keys(samples_each), tight ? tight_keys : 0));
  return tier;
}

}  // namespace

std::vector<SampleTier> read_sample_tiers(const Target& target) {
  const Setting section = target.settings("partition");
  std::vector<Setting> stated = section.items();
  if (stated.empty()) stated.push_back(section);
  std::vector<SampleTier> tiers;
  uint32_t stated_end = 0;
  for (const Setting& setting : stated) {
    if (setting["up_to"].number(UINT32_MAX) <= stated_end)
      setting["up_to"].fail(concat("must be above the tier before it, ", stated_end));
    stated_end = setting["up_to"].number(stated_end);
    const bool tight =
        &setting == &stated.back() && !looks_back(target) && !target.device().emulated;
    tiers.push_back(read_tier(target, setting, tight));
  }
  // Other counts are left to the next tier, or band.
  for (SampleTier& tier : tiers) {
    tier.up_to = std::min({tier.up_to, surest_count(target, tier.finish),
                           uint64_t{tier.most_tiles()} * tier.split.tile.elements()});
  }
  return tiers;
}

}  // namespace hotsort::gen
