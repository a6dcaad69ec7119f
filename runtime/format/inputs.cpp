#include "runtime/format/inputs.h"

namespace hotsort::format {

const char* describe(Input input) {
  switch (input) {
    case Input::kCount: return "the count";
    case Input::kKeyKind: return "the key type";
    case Input::kDescending: return "descending order";
    case Input::kKeysIn: return "a key input";
    case Input::kKeysOut: return "a key output";
    case Input::kValuesIn: return "a value input";
    case Input::kValuesOut: return "a value output";
    case Input::kScratch: return "scratch";
    case Input::kCountOnDevice:
    case Input::kCountAddress: return "a count on the device";
    case Input::kTypicalCount: return "a typical count";
    case Input::kArgsort: return "an argsort";
    case Input::kNoKeyOutput: return "leaving out the key output";
    case Input::kTiesByValue:
    case Input::kUnusedValueBits: return "ties by value";
    case Input::kIgnoredLowBits:
    case Input::kIgnoredHighBits: return "a bit range";
    case Input::kNoScratch: return "forbidding scratch";
    case Input::kSlabOrder: return "slab order";
    case Input::kSegmentLayout: return "the layout of segments";
    case Input::kRowCount: return "the number of rows or segments";
    case Input::kRowCountOnDevice:
    case Input::kRowCountAddress: return "a number of segments on the device";
    case Input::kRowLength: return "the row length";
    case Input::kRowStride: return "the row stride";
    case Input::kBegins: return "the begins of segments";
    case Input::kEnds: return "the ends of segments";
    case Input::kLocalPositions: return "positions within segments";
    case Input::kTable: return "a run table";
    case Input::kMatches:
    case Input::kMatchMask:
    case Input::kMatchValue: return "counting matches";
    case Input::kSameMask:
    case Input::kDifferMask: return "counting steps";
    case Input::kK: return "k";
    case Input::kNoValueOutput: return "leaving out the index output";
    case Input::kRowLengthsOnDevice:
    case Input::kRowLengths: return "row lengths on the device";
    case Input::kReset: return "a reset";
    case Input::kJobCount: return "the number of jobs";
    case Input::kEventCount: return "the number of events";
    case Input::kArgumentBytes: return "a job's argument bytes";
    case Input::kKindCount: return "the number of kinds";
    case Input::kRoundCount: return "the elements that a round sorts";
    case Input::kGridLimitX:
    case Input::kGridLimitY:
    case Input::kGridLimitZ: return "the device's largest grid";
    case Input::kAlone: return "a call of one problem";
    case Input::kMultiprocessors: return "the number of multiprocessors";
    case Input::kRowBeginsOnDevice: return "row begins on the device";
    case Input::kUnsorted: return "unsorted results";
    case Input::kInclusive: return "an inclusive scan";
    case Input::kKeep: return "flags to select by";
    case Input::kNoValues: return "leaving out the values";
    case Input::kPositions:
    case Input::kPositionsOut: return "an output of positions";
    case Input::kTotal:
    case Input::kTotalOut: return "an output of the total";
    case Input::kWorkgroupSize:
    case Input::kGridOut: return "an output of the grid";
    case Input::kIndices: return "indices to gather by";
    case Input::kElementWords: return "an element's words";
    case Input::kInputCount: return "the number of input elements";
    case Input::kNumpyOrder: return "NumPy's float order";
    case Input::kRecords: return "records";
    case Input::kRepeat: return "repeats";
    case Input::kEnd: break;
  }
  return "an unknown input";
}

const char* name_of(Operation operation) {
  switch (operation) {
    case Operation::kSelfTest: return "self-test";
    case Operation::kSort: return "sort";
    case Operation::kSegmentedSort: return "segmented";
    case Operation::kRunTable: return "runs";
    case Operation::kTopK: return "top-k";
    case Operation::kTopKImages: return "top-k-images";
    case Operation::kJobs: return "jobs";
    case Operation::kScan: return "scan";
    case Operation::kSelect: return "select";
    case Operation::kGather: return "gather";
    case Operation::kUnique: return "unique";
    case Operation::kEnd: break;
  }
  return "unknown";
}

}  // namespace hotsort::format
