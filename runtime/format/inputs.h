// What a caller tells a plan. The numbers are part of the bundle format: append only, and let zero
// mean what happened before the input existed.
#pragma once

#include <cstdint>

namespace hotsort::format {

enum class Operation : uint32_t {
  kSelfTest,
  kSort,
  kSegmentedSort,
  kRunTable,
  kTopK,
  kTopKImages,
  kJobs,
  kScan,
  kSelect,
  kGather,
  kUnique,
  kEnd
};

enum class Input : uint32_t {
  kCount,
  kKeyKind,
  kDescending,
  kKeysIn,
  kKeysOut,
  kValuesIn,
  kValuesOut,
  kScratch,
  kCountOnDevice,
  kCountAddress,
  kTypicalCount,
  kArgsort,
  kNoKeyOutput,
  kTiesByValue,
  kUnusedValueBits,
  kIgnoredLowBits,
  kIgnoredHighBits,
  kNoScratch,
  kSlabOrder,
  kSegmentLayout,
  kRowCount,  // Or of segments.
  kRowCountOnDevice,
  kRowCountAddress,
  kRowLength,
  kRowStride,
  kBegins,
  kEnds,
  kLocalPositions,
  kTable,
  kMatches,
  kMatchMask,
  kMatchValue,
  kSameMask,
  kDifferMask,
  kK,
  kNoValueOutput,
  kRowLengthsOnDevice,
  kRowLengths,
  kReset,
  kJobCount,
  kEventCount,
  kArgumentBytes,
  kKindCount,
  kRoundCount,  // Of the elements that a round sorts.
  kGridLimitX,
  kGridLimitY,
  kGridLimitZ,
  kAlone,  // The call has no other problem. It is a hint, given only to a plan that takes it.
  kMultiprocessors,    // The device's. Such a hint too; 0 means the config's number.
  kRowBeginsOnDevice,  // They are at kBegins.
  kUnsorted,
  kInclusive,
  kKeep,  // Select's flags.
  kNoValues,
  kPositions,  // Of the kept elements. Unique's are its boundaries.
  kPositionsOut,
  kTotal,
  kTotalOut,
  kWorkgroupSize,  // Of the grid at kGridOut; 0 means no grid.
  kGridOut,
  kIndices,
  kElementWords,
  kInputCount,  // Of the elements that a gather may take.
  kNumpyOrder,
  kRecords,  // They are at kKeysIn and kKeysOut.
  kRepeat,   // Which of the plan's repeats this is, from 1. With 0 it must do without repeats.
  kEnd
};

constexpr uint32_t kMaxMultiprocessors = 1024;  // As in the configs' schema.

// The ids of kernels' specialization constants, which are booleans. A plan that takes the input of
// the same name has them.
enum class Option : uint32_t { kNumpyOrder, kRecords, kValueFirst, kEnd };

// The values of Input::kKeyKind.
enum class KeyKind : uint32_t { kUnsigned, kSigned, kFloat, kBrainFloat };

// The values of Input::kSegmentLayout, which are the API's HOTSORT_SEGMENTS_*.
enum class SegmentLayout : uint32_t { kBoundaries, kBeginsAndEnds, kRows, kRunTable };

// For messages: what a request with a nonzero `input` asks for.
const char* describe(Input input);
// As `hotsort-gen --ops` spells it.
const char* name_of(Operation operation);

class Inputs {
 public:
  uint64_t& operator[](Input input) { return values_[static_cast<uint32_t>(input)]; }
  uint64_t operator[](Input input) const { return values_[static_cast<uint32_t>(input)]; }

 private:
  uint64_t values_[static_cast<uint32_t>(Input::kEnd)] = {};
};

}  // namespace hotsort::format
