// Turns the runtime's result codes and sentences into exceptions.
#pragma once

#include <hotsort/hotsort.h>

#include <utility>

#include "gen/support/error.h"

namespace hotsort::tools {

struct RuntimeError : Error {
  RuntimeError(HotSortResult result, const std::string& message) : Error(message), result(result) {}
  HotSortResult result;
};

inline thread_local std::string runtime_message;

// A HotSortErrorCallback.
inline void keep_runtime_message(void* /*user*/, HotSortResult /*result*/, const char* message) {
  runtime_message = message;
}

inline void check_runtime(HotSortResult result) {
  if (result != HOTSORT_SUCCESS) throw RuntimeError(result, std::exchange(runtime_message, ""));
}

}  // namespace hotsort::tools
