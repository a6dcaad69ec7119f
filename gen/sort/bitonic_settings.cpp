#include "gen/sort/bitonic_settings.h"

#include <bit>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

uint32_t lowest_bit(uint32_t number) { return number & (0 - number); }

BlockShape read_clean(const Target& target, const Setting& setting, const BlockShape& sort) {
  if (!setting.present()) return sort;
  const BlockShape clean = read_block_shape(target, setting, sort.words);
  if (sort.keys() % clean.keys() != 0 || !std::has_single_bit(sort.keys() / clean.keys())) {
    setting.fail(concat("rows times slabs must be the block's ", sort.rows * sort.slabs,
                        ", or that over a power of two, not ", clean.rows * clean.slabs));
  }
  return clean;
}

BlockShape read_merge(const Target& target, const Setting& setting, const BlockShape& sort,
                      const BlockShape& clean) {
  const DeviceLimits& device = target.device();
  const uint32_t most_keys = 2 * lowest_bit(sort.keys());
  const uint32_t most_lanes = lowest_bit(clean.keys());
  BlockShape merge;
  merge.words = sort.words;
  // Narrow subgroups still want whole cache lines.
  merge.lanes = setting["lanes"].number(std::min(std::max(device.lanes, 32U), most_lanes));
  if (merge.lanes > most_lanes) {
    setting["lanes"].fail(
        concat("must be from 4 to ", most_lanes, " for this block, not ", merge.lanes));
  }
  const uint32_t most_slabs =
      std::bit_floor(std::min(device.max_invocations, most_keys) / merge.lanes);
  const uint32_t least_slabs = std::max(2U, device.lanes / merge.lanes);
  merge.slabs = setting["slabs"].number(
      std::clamp(256 / merge.lanes, least_slabs, std::min(most_slabs, 16U)));
  if (merge.slabs < least_slabs || merge.slabs > most_slabs) {
    setting["slabs"].fail(concat("must be from ", least_slabs, " to ", most_slabs,
                                 " for this block and device, not ", merge.slabs));
  }
  const uint32_t most_rows = most_keys / merge.invocations();
  merge.rows = setting["rows"].number(std::min(sort.words == 1 ? 16U : 8U, most_rows));
  if (merge.rows > most_rows) {
    setting["rows"].fail(
        concat("must be from 1 to ", most_rows, " for this block, not ", merge.rows));
  }
  fit_shared_rows(target, setting["shared_rows"], merge);
  return merge;
}

// A list that is left out stands for one item of defaults.
std::vector<Setting> items_of(const Setting& list) {
  return list.present() ? list.items() : std::vector{list};
}

}  // namespace

std::vector<BlockTier> read_block_tiers(const Target& target) {
  const std::vector<Setting> blocks = items_of(target.settings("bitonic")["blocks"]);
  std::vector<BlockTier> tiers;
  for (const Setting& block : blocks) {
    const uint64_t up_to = block["up_to"].number(UINT32_MAX);
    if (!tiers.empty() && up_to <= tiers.back().up_to) {
      block["up_to"].fail(concat("must be above the block before it, ", tiers.back().up_to));
    }
    const BlockShape sort = read_block_shape(target, block, target.element.words());
    const BlockShape clean = read_clean(target, block["clean"], sort);
    tiers.push_back({up_to, sort, read_merge(target, block["merge"], sort, clean), clean});
  }
  if (blocks.back()["up_to"].present()) {
    blocks.back()["up_to"].fail("the last block takes all larger counts, so leave this out");
  }
  return tiers;
}

std::vector<BlockShape> read_stable_blocks(const Target& target) {
  const uint32_t words = target.element.key_words() + 1;
  std::vector<BlockShape> shapes;
  for (const Setting& block : items_of(target.settings("bitonic")["stable_blocks"])) {
    const BlockShape shape = read_block_shape(target, block, words);
    if (!shapes.empty() && shape.keys() <= shapes.back().keys()) {
      block.fail(
          concat("must hold more than the ", shapes.back().keys(), " keys of the block before it"));
    }
    shapes.push_back(shape);
  }
  return shapes;
}

}  // namespace hotsort::gen
