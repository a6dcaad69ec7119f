// What the segmented sort and the job queue share: segments, however they are given, and the
// summary that lists them for the kernels of templates/segmented.
#pragma once

#include "gen/sort/request.h"

namespace hotsort::gen {

// These are the layout of templates/segmented/summary.glsl.
constexpr uint32_t kMaxTiers = 4;  // Grid t is for tier t of the network.
constexpr uint32_t kMaxTiles = 6;
constexpr uint32_t kMaxMerges = 5;
constexpr uint32_t kTileClass = 15;
constexpr uint32_t kLongClass = kTileClass + kMaxTiles;
constexpr uint32_t kSegmentClasses = kLongClass + kMaxMerges;
constexpr uint32_t kPiecesAtOnce = 32;

// Each class from kTileClass on has a grid of its own.
constexpr uint32_t class_grid(uint32_t listed_class) {
  return kMaxTiers + listed_class - kTileClass;
}

constexpr uint32_t kSummaryGrids = 2 * kSegmentClasses;
constexpr uint32_t kSummaryList = kSummaryGrids + 3 * class_grid(kSegmentClasses);

inline Array summary_grid(const Array& summary, uint32_t grid) {
  return summary.part((kSummaryGrids + 3 * grid) * uint64_t{4}, 12);
}

// Of the kernels that list segments.
inline uint32_t list_invocations(const Target& target) {
  return target.invocations(target.config.root["segmented"]["list_invocations"], 1024);
}

struct SegmentSource {
  Macros macros;   // SEGMENTS, which names the file that finds them, and what that file takes.
  Value segments;  // At most this many,
  Value longest;   // none longer than this,
  Value elements;  // with at most this many elements in all.
  // Whether they are rows, each `longest` long unless the count ends it. Those need no lists.
  Value rows = 0;
  // Whether the host gives listed classes grids for the most that they can hold. In a short array,
  // idle workgroups cost less than indirect dispatches.
  Value host_grids = 0;

  void dispatch_listed(PlanBuilder& plan, const KernelSource& kernel, const Array& summary,
                       uint32_t grid, const Value& most_workgroups,
                       const Arguments& arguments) const {
    plan.when(host_grids, [&] { plan.dispatch(kernel, most_workgroups, arguments); });
    plan.when(!host_grids,
              [&] { plan.dispatch_indirect(kernel, summary_grid(summary, grid), arguments); });
  }

  Array take_summary(Scratch& scratch) const {
    return scratch.take((!rows) * (kSummaryList + segments) * 4);
  }

  // A template, with those macros and the summary's.
  KernelSource kernel(const Target& target, const std::string& path, const std::string& variant,
                      uint32_t invocations, const Macros& more = {}) const {
    return target.kernel(path, variant, invocations,
                         Macros(macros)
                             .number("CLASSES", kSegmentClasses)
                             .number("TILE_CLASS", kTileClass)
                             .number("LONG_CLASS", kLongClass)
                             .number("MAX_TIERS", kMaxTiers)
                             .number("SUMMARY_GRIDS", kSummaryGrids)
                             .number("SUMMARY_LIST", kSummaryList)
                             .add(more));
  }
};

}  // namespace hotsort::gen
