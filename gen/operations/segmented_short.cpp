#include "gen/operations/segmented_short.h"

#include <algorithm>
#include <bit>

#include "gen/sort/tile_rank.h"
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
std::vector<SegmentTier> usual_tiers(const Target& target, const Setting& absent, uint32_t words) {
  const BlockShape large = read_shape(target, absent, words);
  BlockShape small = large;
  small.rows = small.shared_rows = std::min(4U, large.shared_rows);
  small.slabs = std::min(small.slabs, std::max(1U, 64 / small.lanes));
  const uint32_t split = log2_of(small.slab_keys());
  return {{small, log2_of(small.rows), split}, {large, split + 1, log2_of(large.keys())}};
}

std::vector<SegmentTier> read_tiers(const Target& target, bool stable) {
  // A stable sort's elements are a key and an offset.
  const uint32_t words = stable ? target.element.key_words() + 1 : target.element.words();
  const Setting blocks = target.settings("segmented", words)["blocks"];
  if (!blocks.present()) return usual_tiers(target, blocks, words);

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
    tiers.push_back({shape, log2_of(least), log2_of(up_to)});
  }
  return tiers;
}

}  // namespace

ShortSegments::ShortSegments(const Target& target, SegmentSource source, const Value& stable)
    : target_(target),
      source_(std::move(source)),
      stable_(stable),
      tiers_{read_tiers(target, false), read_tiers(target, true)} {}

Value ShortSegments::all_fit() const {
  return source_.longest <= select(stable_, most_keys(true), most_keys(false));
}

Macros ShortSegments::class_macros(bool stable) const {
  const std::vector<SegmentTier>& tiers = tiers_[stable];
  uint32_t ends = 0;
  uint32_t blocks_log2 = 0;
  for (size_t i = 0; i < tiers.size(); ++i) {
    ends |= (tiers[i].last_class + 1) << 8 * i;
    blocks_log2 |= log2_of(tiers[i].shape.keys()) << 8 * i;
  }
  return Macros()
      .number("LEAST_CLASS", tiers.front().first_class)
      .number("MOST_CLASS", tiers.back().last_class)
      .number("TIER_ENDS", ends)
      .number("TIER_BLOCKS_LOG2", blocks_log2)
      .number("WHOLE_KEYS", target_.settings("segmented")["whole_up_to"].number())
      .number("SCAN_WORKGROUPS", Ranking().radix());
}

void ShortSegments::with_tier(PlanBuilder& plan, uint32_t index, const Body& body) const {
  for (const bool stable : {false, true}) {
    if (index >= tiers_[stable].size()) continue;
    const SegmentTier& tier = tiers_[stable][index];
    const KernelSource kernel = source_.kernel(
        target_, stable ? "segmented/short_sort_stable.comp" : "segmented/short_sort.comp",
        tier.shape.name(), tier.shape.invocations(),
        tier.shape.macros()
            .number("FIRST_CLASS", tier.first_class)
            .number("LAST_CLASS", tier.last_class));
    const uint64_t after = index == 0 ? 0 : tiers_[stable][index - 1].most_keys();
    plan.when(stable_ == stable && source_.longest > after, [&] { body(tier, kernel); });
  }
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
}

void ShortSegments::plan_listed(PlanBuilder& plan, uint32_t tier, const Array& summary,
                                const Arguments& arguments) const {
  with_tier(plan, tier, [&](const SegmentTier&, const KernelSource& kernel) {
    plan.dispatch_indirect(
        kernel, summary_grid(summary, tier),
        arguments + Arguments{{"summary", reads(summary)}, {"only_class", kSegmentClasses}});
  });
}

}  // namespace hotsort::gen
