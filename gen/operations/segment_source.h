// What the segmented sort and the job queue share: segments, however they are given, and the
// summary that lists them for the kernels of templates/segmented.
#pragma once

#include "gen/sort/request.h"

namespace hotsort::gen {

// These are the layout of templates/segmented/summary.glsl.
constexpr uint32_t kSegmentClasses = 17;
constexpr uint32_t kMaxTiers = 4;  // Grid t is for tier t of the short segments.
constexpr uint32_t kPieceGrid = kMaxTiers;
constexpr uint32_t kScanGrid = kPieceGrid + 1;
constexpr uint32_t kWholeGrid = kScanGrid + 1;
constexpr uint32_t kSummaryGrids = kSegmentClasses + 1;
constexpr uint32_t kSummaryList = kSummaryGrids + 3 * (kWholeGrid + 1);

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
  // Whether each segment's pieces are counted, so that a short tail saves one by joining the piece
  // before it. Otherwise they are placed by the sum of the sizes, with a spare one for each
  // segment.
  bool counts_pieces;
  // Whether there are just `segments`, each `longest` long. The host then sizes every grid.
  bool equal = false;

  Array take_summary(Scratch& scratch) const { return scratch.take((kSummaryList + segments) * 4); }

  // A template, with those macros and the summary's.
  KernelSource kernel(const Target& target, const std::string& path, const std::string& variant,
                      uint32_t invocations, const Macros& more = {}) const {
    return target.kernel(path, variant, invocations,
                         Macros(macros)
                             .number("CLASSES", kSegmentClasses)
                             .choice("COUNTS_PIECES", counts_pieces)
                             .number("MAX_TIERS", kMaxTiers)
                             .number("PIECE_GRID", kPieceGrid)
                             .number("WHOLE_GRID", kWholeGrid)
                             .number("SCAN_GRID", kScanGrid)
                             .number("SUMMARY_GRIDS", kSummaryGrids)
                             .number("SUMMARY_LIST", kSummaryList)
                             .add(more));
  }
};

}  // namespace hotsort::gen
