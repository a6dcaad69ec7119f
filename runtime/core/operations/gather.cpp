#include "runtime/core/operations/operations.h"

namespace hotsort::runtime {
namespace {

HotSortResult translate_gather(const Sorter& /*sorter*/, const Reporter& reporter,
                               const void* problem, Call& call) {
  HotSortGather gather;
  HOTSORT_TRY(read_sized(reporter, "HotSortGather", problem,
                         HOTSORT_SIZE_THROUGH(HotSortGather, device_count), &gather,
                         sizeof gather));
  if (gather.flags >= HOTSORT_GATHER_COUNT_ON_DEVICE * 2) {
    return reporter.fail(kInvalid, "The gather flags 0x%X are unknown.", gather.flags);
  }
  if (gather.element_bytes % 4 != 0) {
    return reporter.fail(kInvalid, "element_bytes is %u, which is not a multiple of 4.",
                         gather.element_bytes);
  }
  // Here the size is an argument, so it is needed before the arrays are checked.
  if (gather.elements_in.bytes == VK_WHOLE_SIZE) {
    return reporter.fail(kInvalid, "elements_in must state its bytes, not VK_WHOLE_SIZE.");
  }
  HOTSORT_TRY(translate_count(reporter, gather.count, gather.flags & HOTSORT_GATHER_COUNT_ON_DEVICE,
                              gather.device_count, "HOTSORT_GATHER_COUNT_ON_DEVICE", call));
  const uint64_t width = gather.element_bytes != 0 ? gather.element_bytes : 4;
  const uint64_t input_count = gather.elements_in.bytes / width;
  call.inputs[Input::kElementWords] = width / 4;
  call.inputs[Input::kInputCount] = input_count;
  call.add({"elements_in", gather.elements_in, Input::kKeysIn, input_count * width, 4, Use::kRead});
  call.add({"indices", gather.indices, Input::kIndices, uint64_t{gather.count} * 4, 4, Use::kRead});
  call.add({"elements_out", gather.elements_out, Input::kKeysOut, gather.count * width, 4,
            Use::kWritten});
  return HOTSORT_SUCCESS;
}

}  // namespace

const Translator kGather{format::Operation::kGather, translate_gather};

}  // namespace hotsort::runtime
