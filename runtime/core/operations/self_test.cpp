#include "runtime/core/operations/operations.h"

namespace hotsort::runtime {
namespace {

HotSortResult translate_self_test(const Sorter& /*sorter*/, const Reporter& /*reporter*/,
                                  const void* problem, Call& call) {
  const HotSortMemory* verdict = static_cast<const SelfTest*>(problem)->verdict;
  call.add({"verdict", verdict != nullptr ? *verdict : HotSortMemory{}, Input::kKeysOut, 4, 4,
            Use::kWritten});
  return HOTSORT_SUCCESS;
}

}  // namespace

const Translator kSelfTest{format::Operation::kSelfTest, translate_self_test};

}  // namespace hotsort::runtime
