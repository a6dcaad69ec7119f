// Each operation's translators, which the file of that name defines.
#pragma once

#include "runtime/core/call.h"

namespace hotsort::runtime {

// The self-test's request, which has no struct in the API.
struct SelfTest {
  uint32_t size;
  const HotSortMemory* verdict;
};

extern const Translator kSelfTest;
extern const Translator kSort;
extern const Translator kSegmentedSort;
extern const Translator kRunTable;
extern const Translator kTopK, kTopKImages, kTopKImageSizes;
extern const Translator kJobQueueReset, kJobQueueRound;
extern const Translator kScan, kSelect, kUnique;
extern const Translator kGather;

// Sets Input::kKeyKind from an API key type, which must be as wide as the sorter's.
HotSortResult translate_key_type(const Sorter& sorter, const Reporter& reporter, uint32_t key_type,
                                 Call& call);

// Sets Input::kCount, and adds the word of a count on the device. `flag` is the name of the flag
// that `on_device` comes from.
HotSortResult translate_count(const Reporter& reporter, uint32_t count, bool on_device,
                              const HotSortMemory& device_count, const char* flag, Call& call);

}  // namespace hotsort::runtime
