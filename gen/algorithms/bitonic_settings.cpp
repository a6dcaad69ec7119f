#include "gen/algorithms/bitonic_settings.h"

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

BlockTier read_tier(const Target& target, const Setting& setting, uint32_t words, bool min_max) {
  BlockShape sort = read_block_shape(target, setting, words);
  sort.min_max = min_max;
  if (!setting["clean"].present()) return {setting["up_to"].number(UINT32_MAX), sort, sort};

  BlockShape clean = read_block_shape(target, setting["clean"], words);
  clean.min_max = min_max;
  if (clean.keys() != sort.keys()) {
    setting["clean"].fail(concat("rows times slabs must be ", sort.rows * sort.slabs,
                                 ", as in the block, not ", clean.rows * clean.slabs));
  }
  return {setting["up_to"].number(UINT32_MAX), sort, clean};
}

}  // namespace

BitonicSettings read_bitonic_settings(const Target& target, const Setting& section,
                                      uint32_t words) {
  BitonicSettings settings{{},
                           section["merge_rows"].number(words <= 2 ? 16 : 8),
                           target.invocations(section["merge_invocations"], 128),
                           section["compare"].text(words == 1 ? "min_max" : "select") == "min_max"};
  std::vector<Setting> blocks = section["blocks"].items();
  if (blocks.empty()) blocks.push_back(section["blocks"]);
  for (const Setting& block : blocks) {
    const BlockTier tier = read_tier(target, block, words, settings.min_max);
    if (!settings.tiers.empty() && tier.up_to <= settings.tiers.back().up_to) {
      block["up_to"].fail(
          concat("must be above the block before it, ", settings.tiers.back().up_to));
    }
    settings.tiers.push_back(tier);
  }
  if (blocks.back()["up_to"].present()) {
    blocks.back()["up_to"].fail("the last block takes all larger counts, so leave this out");
  }
  return settings;
}

BitonicSettings read_bitonic_settings(const Target& target) {
  return read_bitonic_settings(target, target.settings("bitonic"), target.element.words());
}

}  // namespace hotsort::gen
