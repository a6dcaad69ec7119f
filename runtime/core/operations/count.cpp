#include "runtime/core/operations/operations.h"

namespace hotsort::runtime {

HotSortResult translate_count(const Reporter& reporter, uint32_t count, bool on_device,
                              const HotSortMemory& device_count, const char* flag, Call& call) {
  call.inputs[Input::kCount] = count;
  call.inputs[Input::kCountOnDevice] = on_device;
  if (on_device) {
    call.add({"device_count", device_count, Input::kCountAddress, 4, 4, Use::kRead});
  } else if (device_count.bytes != 0) {
    return reporter.fail(kInvalid, "device_count is given without %s.", flag);
  }
  return HOTSORT_SUCCESS;
}

}  // namespace hotsort::runtime
