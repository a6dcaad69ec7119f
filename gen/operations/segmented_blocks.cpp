#include "gen/operations/segmented_blocks.h"

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr uint32_t kLongestInBlock = 1U << (kTileClass - 1);
// A network's work for each element grows with the length, and a tile's does not.
constexpr uint32_t kUsualLongestInBlock = 256;

// Emulated shuffles pass through a word of shared memory for each invocation.
uint32_t spare_shared_bytes(const Target& target) {
  return target.device().emulated ? target.device().max_invocations * 4 : 0;
}

BlockShape read_shape(const Target& target, const Setting& setting, uint32_t words) {
  BlockShape shape = read_block_shape(target, setting, words, spare_shared_bytes(target));
  if (!setting["slabs"].present()) shape.slabs = std::bit_floor(shape.slabs);
  for (const auto& [name, size] : {std::pair("rows", shape.rows), {"slabs", shape.slabs}}) {
    if (std::has_single_bit(size)) continue;
    setting[name].fail(concat("must be a power of two, not ", size));
  }
  return shape;
}

// A segment takes a whole invocation at least, so tiny ones get a tier with few rows.
std::vector<SegmentTier> usual_tiers(const Target& target, const Setting& absent, uint32_t words,
                                     uint32_t tile_keys) {
  BlockShape large = read_shape(target, absent, words);
  BlockShape small = large;
  small.rows = small.shared_rows = std::min(4U, large.shared_rows);
  small.slabs = std::min(small.slabs, std::max(1U, 64 / small.lanes));
  const uint32_t split = log2_of(small.slab_keys());
  uint32_t most = large.keys();
  if (words > 1 && tile_keys >= most) {
    most = std::min(most, std::max(kUsualLongestInBlock, large.slab_keys()));
    large.slabs = std::min(large.slabs, std::max(most / large.slab_keys(), small.slabs));
  }
  return {{small, log2_of(small.rows), split}, {large, split + 1, log2_of(most)}};
}

// A stable sort's elements are a key and an offset.
uint32_t network_words(const Target& target, bool stable) {
  return stable ? target.element.key_words() + 1 : target.element.words();
}

}  // namespace

std::vector<SegmentTier> read_row_blocks(const Target& target, bool stable) {
  const uint32_t words = network_words(target, stable);
  std::vector<SegmentTier> blocks;
  for (const Setting& block : target.settings("segmented", words)["row_blocks"].items()) {
    SegmentTier tier{read_block_shape(target, block, words, spare_shared_bytes(target)), 0, 0};
    if (!block["slabs"].present()) tier.shape.slabs = std::bit_floor(tier.shape.slabs);
    if (!std::has_single_bit(tier.shape.slabs))
      block["slabs"].fail(concat("must be a power of two, not ", tier.shape.slabs));
    if (std::has_single_bit(tier.shape.rows))
      block["rows"].fail(concat("must not be a power of two, as ", tier.shape.rows,
                                " is; that belongs in blocks"));
    const uint32_t up_to = block["up_to"].number(tier.shape.slab_keys());
    if (up_to < tier.shape.rows || up_to > tier.shape.keys()) {
      block["up_to"].fail(
          concat("must be from ", tier.shape.rows, " to ", tier.shape.keys(), ", not ", up_to));
    }
    tier.first_class = tier.rows_class();
    tier.last_class = tier.first_class + std::bit_width(up_to / tier.shape.rows) - 1;
    blocks.push_back(tier);
  }
  // Within a class, the fewer its keys, the fuller a block is.
  std::stable_sort(blocks.begin(), blocks.end(), [](const SegmentTier& a, const SegmentTier& b) {
    return a.shape.rows << b.rows_class() < b.shape.rows << a.rows_class();
  });
  return blocks;
}

std::vector<SegmentTier> read_tiers(const Target& target, bool stable, const TileSettings& tiles) {
  const uint32_t words = network_words(target, stable);
  const Setting blocks = target.settings("segmented", words)["blocks"];
  if (!blocks.present()) return usual_tiers(target, blocks, words, tiles.most_keys());

  std::vector<SegmentTier> tiers;
  for (const Setting& block : blocks.items()) {
    const BlockShape shape = read_shape(target, block, words);
    const uint32_t least = tiers.empty() ? shape.rows : 2 * tiers.back().most_keys();
    const uint32_t most = std::min(shape.keys(), kLongestInBlock);
    if (shape.rows > least) {
      block["rows"].fail(concat("must be at most ", least, ", twice the up_to before it"));
    }
    const uint32_t up_to = block["up_to"].number(most);
    if (!std::has_single_bit(up_to) || up_to < least || up_to > most) {
      block["up_to"].fail(concat("must be a power of two from ", least, " to the block's size or ",
                                 kLongestInBlock, ", not ", up_to, " with a block of ",
                                 shape.keys()));
    }
    tiers.push_back({shape, log2_of(least), log2_of(up_to)});
  }
  return tiers;
}

}  // namespace hotsort::gen
