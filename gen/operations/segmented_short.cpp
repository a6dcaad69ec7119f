#include "gen/operations/segmented_short.h"

#include <algorithm>

#include "gen/plan/by_count.h"
#include "gen/support/error.h"

namespace hotsort::gen {

ShortSegments::ShortSegments(const Target& target, SegmentSource source, const Value& stable)
    : target_(target),
      source_(std::move(source)),
      stable_(stable),
      settings_(read_tile_settings(target)),
      tiers_{read_tiers(target, false, settings_), read_tiers(target, true, settings_)},
      row_blocks_{read_row_blocks(target, false), read_row_blocks(target, true)} {}

uint32_t ShortSegments::most_keys(bool stable) const {
  return std::max(tiers_[stable].back().most_keys(), settings_.most_keys());
}

Value ShortSegments::are_few(PlanBuilder& plan) const {
  // Listing takes about as long as one more wave of workgroups.
  std::optional<Value> each = 1;
  for (size_t i = settings_.unlisted.size(); i-- > 0;) {
    const SegmentTile& tile = settings_.unlisted[i];
    each.emplace(select(source_.longest <= tile.elements(), tile.shape.workgroups_each, *each));
  }
  return source_.segments <= multiprocessors(target_, plan) * *each;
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

KernelSource ShortSegments::block_kernel(const SegmentTier& tier, bool stable) const {
  return source_.kernel(target_,
                        stable ? "segmented/short_sort_stable.comp" : "segmented/short_sort.comp",
                        tier.shape.name(), tier.shape.invocations(),
                        tier.shape.macros()
                            .choice("USES_SPARE", false)
                            .number("FIRST_CLASS", tier.first_class)
                            .number("LAST_CLASS", tier.last_class));
}

void ShortSegments::with_tier(PlanBuilder& plan, uint32_t index, const TierBody& body) const {
  for (const bool stable : {false, true}) {
    if (index >= tiers_[stable].size()) continue;
    const SegmentTier& tier = tiers_[stable][index];
    const uint64_t after = index == 0 ? 0 : tiers_[stable][index - 1].most_keys();
    plan.when(stable_ == stable && source_.longest > after,
              [&] { body(tier, block_kernel(tier, stable)); });
  }
}

Value ShortSegments::least_in_tile(const std::vector<SegmentTile>& tiles, uint32_t index) const {
  const Value in_blocks =
      select(stable_, tiers_[true].back().most_keys(), tiers_[false].back().most_keys());
  return max(in_blocks, index == 0 ? 0 : tiles[index - 1].elements()) + 1;
}

Value ShortSegments::reaches_tile(const std::vector<SegmentTile>& tiles, uint32_t index) const {
  return min(source_.longest, tiles[index].elements()) >= least_in_tile(tiles, index);
}

// A segment has room for at most twice its elements, except in the network's first class. Each
// class may end with a workgroup that is not full.
Value ShortSegments::most_workgroups(const SegmentTier& tier) const {
  const Value places =
      min(source_.segments * tier.most_keys(),
          2 * source_.elements + min(source_.segments, source_.elements) * tier.shape.rows);
  return places / tier.shape.keys() + (tier.last_class - tier.first_class + 1);
}

void ShortSegments::plan_block(PlanBuilder& plan, const SegmentTier& tier,
                               const KernelSource& kernel, const Arguments& arguments) const {
  const Value only_class = max(ceil_log2(source_.longest), tier.first_class);
  const Value each = Value(tier.shape.invocations() << tier.rows_class()) >> only_class;
  plan.dispatch(kernel, ceil_div(source_.segments, each),
                arguments + Arguments{{"summary", reads({0, 0})}, {"only_class", only_class}});
}

Value ShortSegments::plan_row_blocks(PlanBuilder& plan, const Arguments& arguments) const {
  const Value own_class = ceil_log2(source_.longest);
  std::optional<Value> taken = 0;
  for (const bool stable : {false, true}) {
    for (const SegmentTier& block : row_blocks_[stable]) {
      const Value holds = stable_ == stable && source_.longest <= block.most_keys() &&
                          own_class >= block.first_class &&
                          source_.longest <= block.keys_of(min(max(own_class, block.first_class),
                                                               block.last_class));
      plan.when(holds && !*taken,
                [&] { plan_block(plan, block, block_kernel(block, stable), arguments); });
      taken.emplace(*taken || holds);
    }
  }
  return *taken;
}

void ShortSegments::plan_unlisted(PlanBuilder& plan, const Arguments& arguments) const {
  plan.when(!plan_row_blocks(plan, arguments), [&] { plan_tiers_and_tiles(plan, arguments); });
}

void ShortSegments::plan_tiers_and_tiles(PlanBuilder& plan, const Arguments& arguments) const {
  for (uint32_t index = 0; index < kMaxTiers; ++index) {
    with_tier(plan, index, [&](const SegmentTier& tier, const KernelSource& kernel) {
      plan.when(source_.longest <= tier.most_keys(),
                [&] { plan_block(plan, tier, kernel, arguments); });
    });
  }
  for (uint32_t index = 0; index < settings_.unlisted.size(); ++index) {
    const SegmentTile& tile = settings_.unlisted[index];
    plan.when(reaches_tile(settings_.unlisted, index) && source_.longest <= tile.elements(), [&] {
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
    plan.when(reaches_tile(settings_.tiles, index), [&] {
      source_.dispatch_listed(
          plan, tile.kernel(target_, source_), summary, class_grid(own_class),
          min(source_.segments, source_.elements / least_in_tile(settings_.tiles, index)),
          source(own_class) + piece_arguments(summary, {0, 0}, tile.elements(), own_class, 0));
    });
  }
  for (uint32_t index = kMaxTiers; index-- > 0;) {
    with_tier(plan, index, [&](const SegmentTier& tier, const KernelSource& kernel) {
      source_.dispatch_listed(plan, kernel, summary, index, most_workgroups(tier),
                              source(index + 1) + Arguments{{"summary", reads(summary)},
                                                            {"only_class", kSegmentClasses}});
    });
  }
}

}  // namespace hotsort::gen
