#include "runtime/vulkan/call.h"

namespace hotsort::runtime {
namespace {

struct SelfTest {
  uint32_t size;
  const HotSortMemory* verdict;
};

HotSortResult translate(const HotSortSorter& /*sorter*/, const Reporter& /*reporter*/,
                        const void* problem, Call& call) {
  const HotSortMemory* verdict = static_cast<const SelfTest*>(problem)->verdict;
  call.add({"verdict", verdict != nullptr ? *verdict : HotSortMemory{}, format::Input::kKeysOut, 4,
            4, Use::kWritten});
  return HOTSORT_SUCCESS;
}

}  // namespace
}  // namespace hotsort::runtime

HotSortResult hotsort_record_self_test(const HotSortSorter* sorter, VkCommandBuffer commands,
                                       const HotSortMemory* verdict) {
  using namespace hotsort::runtime;
  const SelfTest problem{sizeof problem, verdict};
  return record(sorter, {hotsort::format::Operation::kSelfTest, translate}, commands, 1, &problem);
}
