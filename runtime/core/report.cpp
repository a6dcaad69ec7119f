#include "runtime/core/report.h"

#include <cstdarg>
#include <cstdio>

namespace hotsort::runtime {

void Sentence::add(const char* format, ...) {
  const size_t used = std::strlen(text_);
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text_ + used, sizeof text_ - used, format, arguments);
  va_end(arguments);
}

HotSortResult Reporter::fail(HotSortResult result, const char* format, ...) const {
  if (callback == nullptr) return result;
  char text[1024];
  const int used =
      problem < 0 ? 0 : std::snprintf(text, sizeof text, "Problem %llu: ", Long(problem));
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text + used, sizeof text - used, format, arguments);
  va_end(arguments);
  callback(user, result, text);
  return result;
}

HotSortResult Reporter::fail(const format::Fault& fault) const {
  if (fault.kind == format::Fault::Kind::kNewer) {
    return fail(HOTSORT_ERROR_NEWER_BUNDLE, "The bundle needs a newer runtime: %s.", fault.cause);
  }
  return fail(HOTSORT_ERROR_DAMAGED_BUNDLE, "The bundle is damaged: %s.", fault.cause);
}

HotSortResult read_sized(const Reporter& reporter, const char* type, const void* from,
                         size_t first_bytes, void* copy, size_t copy_bytes) {
  if (from == nullptr) return reporter.fail(kInvalid, "The %s is null.", type);
  uint32_t size = 0;
  std::memcpy(&size, from, sizeof size);
  // No struct will ever be this large, but a `size` that nobody set may be.
  constexpr uint32_t kImplausibleBytes = 4096;
  if (size < first_bytes || size >= kImplausibleBytes) {
    return reporter.fail(kInvalid, "%s::size is %u; set it to the struct's sizeof, %llu.", type,
                         size, Long(copy_bytes));
  }
  for (size_t byte = copy_bytes; byte < size; ++byte) {
    if (static_cast<const unsigned char*>(from)[byte] == 0) continue;
    return reporter.fail(kInvalid,
                         "The %s sets a member at byte %llu, which needs a newer runtime.", type,
                         Long(byte));
  }
  std::memset(copy, 0, copy_bytes);
  std::memcpy(copy, from, size < copy_bytes ? size : copy_bytes);
  return HOTSORT_SUCCESS;
}

HotSortResult check_given(const Reporter& reporter, bool given, const char* argument) {
  return given ? HOTSORT_SUCCESS : reporter.fail(kInvalid, "%s is null.", argument);
}

const char* result_name(HotSortResult result) {
  switch (result) {
    case HOTSORT_SUCCESS: return "HOTSORT_SUCCESS";
    case HOTSORT_ERROR_INVALID_ARGUMENT: return "HOTSORT_ERROR_INVALID_ARGUMENT";
    case HOTSORT_ERROR_DAMAGED_BUNDLE: return "HOTSORT_ERROR_DAMAGED_BUNDLE";
    case HOTSORT_ERROR_NEWER_BUNDLE: return "HOTSORT_ERROR_NEWER_BUNDLE";
    case HOTSORT_ERROR_NOT_IN_BUNDLE: return "HOTSORT_ERROR_NOT_IN_BUNDLE";
    case HOTSORT_ERROR_DEVICE_UNFIT: return "HOTSORT_ERROR_DEVICE_UNFIT";
    case HOTSORT_ERROR_OUT_OF_MEMORY: return "HOTSORT_ERROR_OUT_OF_MEMORY";
    case HOTSORT_ERROR_VULKAN: return "HOTSORT_ERROR_VULKAN";
    default: return "an unknown HotSortResult";
  }
}

HotSortResult check_reserved(const Reporter& reporter, const char* type, uint32_t reserved) {
  if (reserved == 0) return HOTSORT_SUCCESS;
  return reporter.fail(kInvalid, "%s::reserved is %u, but must be 0.", type, reserved);
}

}  // namespace hotsort::runtime
