#include "gen/sort/sample_settings.h"

#include <algorithm>
#include <bit>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// Spans are two 16-bit numbers.
constexpr uint32_t kMaxCells = 65535;
// A tier ends by default where its sure path takes so many.
constexpr uint32_t kUsualIterations = 65000;
constexpr uint32_t kFinishIterations = 535;  // Those of the finish beside its sure path.

// What is left of shared memory beside the sums, the votes, the cells' spare end and any
// emulation of subgroups.
uint32_t available_cells(const Target& target, uint32_t invocations) {
  const DeviceLimits& device = target.device();
  const uint32_t others = 20 + invocations / device.lanes + (device.emulated ? invocations : 0);
  return std::min(kMaxCells, device.shared_bytes / 4 - others);
}

// `least_rows` of cells are needed whatever the rows of elements.
SampleShape read_shape(const Target& target, const Setting& setting, uint32_t usual_invocations,
                       uint32_t usual_rows, uint32_t least_rows) {
  const uint32_t invocations = target.invocations(setting["invocations"], usual_invocations);
  const uint32_t most_rows = available_cells(target, invocations) / invocations;
  if (most_rows < least_rows) {
    setting["invocations"].fail(concat(
        invocations, " invocations need more than ", least_rows * invocations * 4,
        " bytes of shared memory, but device.shared_bytes is ", target.device().shared_bytes));
  }
  const uint32_t rows = setting["rows"].number(std::min(usual_rows, most_rows));
  if (rows > most_rows) {
    setting["rows"].fail(concat("must be at most ", most_rows, ", not ", rows,
                                ", since device.shared_bytes is ", target.device().shared_bytes));
  }
  return {invocations, rows, std::max(rows, least_rows) * invocations};
}

// The largest bucket that the sure path sorts within so many iterations of loops, whatever its
// elements are.
uint64_t surest_count(const Target& target, const SampleTier& tier, uint64_t most_iterations) {
  const uint64_t rounds = 32 / std::bit_width(kSampleCrowd / 4) + 3;
  const uint64_t ranking = splitter_words(target) * (rounds + kSampleCrowd / 4 + 2);
  const uint64_t chunk_keys = uint64_t{tier.finish.rows / 2} * tier.finish.invocations;
  const auto iterations = [&](uint64_t log2) {
    const uint64_t batches = (chunk_keys << log2) / tier.split.keys() / tier.finish.invocations;
    return (log2 * (log2 + 1) << log2) / 4 * (ranking + batches + 3);
  };
  uint64_t log2 = 1;
  while (iterations(log2 + 1) <= most_iterations) ++log2;
  return chunk_keys << log2;
}

SampleTier read_tier(const Target& target, const Setting& setting) {
  SampleTier tier;
  tier.split =
      read_shape(target, setting["split"], 256, 2, splitter_words(target) + kSampleGuideRows + 1);
  tier.finish = read_shape(target, setting["finish"], 512, 5, 2);
  if (tier.finish.rows < 2) setting["finish"]["rows"].fail("must be at least 2, not 1");
  tier.sample = read_shape(target, setting["sample"], tier.split.invocations, 2, 1);
  tier.split_samples = !setting["sample"]["invocations"].present();

  const uint32_t most_buckets = std::min(tier.split.invocations, tier.sample.keys());
  tier.buckets = setting["buckets"].number(std::clamp(tier.sample.keys() / 4, 2U, most_buckets));
  if (tier.buckets > most_buckets) {
    setting["buckets"].fail(concat("must be from 2 to ", most_buckets, ", not ", tier.buckets,
                                   ", since each needs a sample and an invocation of the split"));
  }
  tier.bucket_keys = setting["bucket_keys"].number(std::max(1U, tier.finish.keys() / 10));
  tier.oversampling = setting["oversampling"].number(16);
  tier.up_to = setting["up_to"].number(surest_count(target, tier, kUsualIterations));
  return tier;
}

}  // namespace

std::vector<SampleTier> read_sample_tiers(const Target& target) {
  const Setting section = target.settings("partition");
  std::vector<Setting> stated = section.items();
  if (stated.empty()) stated.push_back(section);
  std::vector<SampleTier> tiers;
  for (const Setting& setting : stated) {
    const SampleTier tier = read_tier(target, setting);
    if (!tiers.empty() && tier.up_to <= tiers.back().up_to) {
      setting["up_to"].fail(concat("must be above the tier before it, ", tiers.back().up_to));
    }
    tiers.push_back(tier);
  }
  // Counts that a driver could cut short are left to the next tier, or band.
  const uint64_t iterations = target.device().loop_iterations - kFinishIterations;
  for (SampleTier& tier : tiers)
    tier.up_to = std::min(tier.up_to, surest_count(target, tier, iterations));
  return tiers;
}

}  // namespace hotsort::gen
