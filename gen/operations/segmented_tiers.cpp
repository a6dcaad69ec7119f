#include "gen/operations/segmented_tiers.h"

#include <algorithm>
#include <bit>

#include "gen/operations/segmented_request.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr uint32_t kLongestShortSegment = 1U << (kSegmentClasses - 3);

uint32_t log2_of(uint32_t power_of_two) { return std::countr_zero(power_of_two); }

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
                                     bool stable) {
  const BlockShape large = read_shape(target, absent, words);
  BlockShape small = large;
  small.rows = small.shared_rows = std::min(4U, large.shared_rows);
  small.slabs = std::min(small.slabs, std::max(1U, 64 / small.lanes));
  const uint32_t split = log2_of(small.slab_keys());
  return {{small, log2_of(small.rows), split, stable},
          {large, split + 1, log2_of(large.keys()), stable}};
}

}  // namespace

Macros SegmentTier::macros() const {
  return shape.macros().number("FIRST_CLASS", first_class).number("LAST_CLASS", last_class);
}

std::vector<SegmentTier> read_segment_tiers(const Target& target, bool stable) {
  // A stable sort's elements are a key and an offset.
  const uint32_t words = stable ? target.element.key_words() + 1 : target.element.words();
  const Setting blocks = target.settings("segmented", words)["blocks"];
  if (!blocks.present()) return usual_tiers(target, blocks, words, stable);

  std::vector<SegmentTier> tiers;
  for (const Setting& block : blocks.items()) {
    const BlockShape shape = read_shape(target, block, words);
    const uint32_t least = tiers.empty() ? shape.rows : 2 * tiers.back().most_keys();
    const uint32_t most = std::min(shape.keys(), kLongestShortSegment);
    if (shape.rows > least) {
      block["rows"].fail(concat("must be at most ", least, ", twice the up_to before it"));
    }
    const uint32_t up_to = block["up_to"].number(most);
    if (!std::has_single_bit(up_to) || up_to < least || up_to > most) {
      block["up_to"].fail(concat("must be a power of two from ", least, " to the block's size or ",
                                 kLongestShortSegment, ", not ", up_to, " with a block of ",
                                 shape.keys()));
    }
    tiers.push_back({shape, log2_of(least), log2_of(up_to), stable});
  }
  return tiers;
}

}  // namespace hotsort::gen
