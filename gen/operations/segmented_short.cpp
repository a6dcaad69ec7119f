#include "gen/operations/segmented_short.h"

#include <algorithm>
#include <bit>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr uint32_t kLongestInBlock = 1U << (kTileClass - 1);
// A network's work for each element grows with the length, and a tile's does not.
constexpr uint32_t kUsualLongestInBlock = 256;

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

std::vector<SegmentTier> read_tiers(const Target& target, bool stable, const TileSettings& tiles) {
  // A stable sort's elements are a key and an offset.
  const uint32_t words = stable ? target.element.key_words() + 1 : target.element.words();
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

}  // namespace

ShortSegments::ShortSegments(const Target& target, SegmentSource source, const Value& stable)
    : target_(target),
      source_(std::move(source)),
      stable_(stable),
      settings_(read_tile_settings(target)),
      tiers_{read_tiers(target, false, settings_), read_tiers(target, true, settings_)} {}

uint32_t ShortSegments::most_keys(bool stable) const {
  return std::max(tiers_[stable].back().most_keys(), settings_.most_keys());
}

Macros ShortSegments::class_macros(bool stable) const {
  const std::vector<SegmentTier>& tiers = tiers_[stable];
  uint32_t ends = 0;
  uint32_t blocks_log2 = 0;
  for (size_t i = 0; i < tiers.size(); ++i) {
    ends |= (tiers[i].last_class + 1) << 8 * i;
    blocks_log2 |= log2_of(tiers[i].shape.keys()) << 8 * i;
  }
  std::string passed = "(0u";
  for (const SegmentTile& tile : settings_.tiles)
    passed += concat(" + uint(size > ", tile.elements(), "u)");
  return Macros()
      .number("LEAST_CLASS", tiers.front().first_class)
      .number("MOST_CLASS", tiers.back().last_class)
      .number("TIER_ENDS", ends)
      .number("TIER_BLOCKS_LOG2", blocks_log2)
      .code("TILES_PASSED(size)", passed + ")")
      .number("LONGEST_SHORT", most_keys(stable))
      .number("WAYS_LOG2", settings_.ways_log2)
      .number("PIECES_AT_ONCE", kPiecesAtOnce);
}

void ShortSegments::with_tier(PlanBuilder& plan, uint32_t index, const TierBody& body) const {
  for (const bool stable : {false, true}) {
    if (index >= tiers_[stable].size()) continue;
    const SegmentTier& tier = tiers_[stable][index];
    const KernelSource kernel = source_.kernel(
        target_, stable ? "segmented/short_sort_stable.comp" : "segmented/short_sort.comp",
        tier.shape.name(), tier.shape.invocations(),
        tier.shape.macros()
            .choice("USES_SPARE", false)
            .number("FIRST_CLASS", tier.first_class)
            .number("LAST_CLASS", tier.last_class));
    const uint64_t after = index == 0 ? 0 : tiers_[stable][index - 1].most_keys();
    plan.when(stable_ == stable && source_.longest > after, [&] { body(tier, kernel); });
  }
}

Value ShortSegments::reaches_tile(uint32_t index) const {
  const Value in_blocks =
      select(stable_, tiers_[true].back().most_keys(), tiers_[false].back().most_keys());
  const Value after = max(in_blocks, index == 0 ? 0 : settings_.tiles[index - 1].elements());
  return min(source_.longest, settings_.tiles[index].elements()) > after;
}

void ShortSegments::plan_unlisted(PlanBuilder& plan, const Arguments& arguments) const {
  for (uint32_t index = 0; index < kMaxTiers; ++index) {
    with_tier(plan, index, [&](const SegmentTier& tier, const KernelSource& kernel) {
      const Value only_class = max(ceil_log2(source_.longest), tier.first_class);
      plan.when(source_.longest <= tier.most_keys(), [&] {
        plan.dispatch(
            kernel, ceil_div(source_.segments, tier.shape.keys() >> only_class),
            arguments + Arguments{{"summary", reads({0, 0})}, {"only_class", only_class}});
      });
    });
  }
  for (uint32_t index = 0; index < settings_.tiles.size(); ++index) {
    const SegmentTile& tile = settings_.tiles[index];
    plan.when(reaches_tile(index) && source_.longest <= tile.elements(), [&] {
      plan.dispatch(tile.kernel(target_, source_), source_.segments,
                    arguments + piece_arguments({0, 0}, {0, 0}, tile.elements(), 0, 1));
    });
  }
}

// The longest go first, so that the short ones fill in at the end.
void ShortSegments::plan_listed(PlanBuilder& plan, const Array& summary,
                                const SourceArguments& source) const {
  for (auto index = static_cast<uint32_t>(settings_.tiles.size()); index-- > 0;) {
    const SegmentTile& tile = settings_.tiles[index];
    const uint32_t own_class = kTileClass + index;
    plan.when(reaches_tile(index), [&] {
      plan.dispatch_indirect(
          tile.kernel(target_, source_), summary_grid(summary, class_grid(own_class)),
          source(own_class) + piece_arguments(summary, {0, 0}, tile.elements(), own_class, 0));
    });
  }
  for (uint32_t tier = kMaxTiers; tier-- > 0;) {
    with_tier(plan, tier, [&](const SegmentTier&, const KernelSource& kernel) {
      plan.dispatch_indirect(kernel, summary_grid(summary, tier),
                             source(tier + 1) + Arguments{{"summary", reads(summary)},
                                                          {"only_class", kSegmentClasses}});
    });
  }
}

}  // namespace hotsort::gen
