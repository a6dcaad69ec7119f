// Errors: a result code, and one sentence through the app's callback.
#pragma once

#include <hotsort/hotsort.h>

#include <cstring>

#include "runtime/format/words.h"

#ifdef __GNUC__
#define HOTSORT_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define HOTSORT_PRINTF(format_at)
#endif

// Returns the result of `call` from the enclosing function, unless it is success.
#define HOTSORT_TRY(call)                                                                 \
  do {                                                                                    \
    if (const HotSortResult failure = (call); failure != HOTSORT_SUCCESS) return failure; \
  } while (false)

namespace hotsort::runtime {

constexpr HotSortResult kInvalid = HOTSORT_ERROR_INVALID_ARGUMENT;

// For "%llu", which unlike the <cinttypes> macros keeps a sentence in one piece.
using Long = unsigned long long;

// A sentence built up in place. What does not fit is cut.
class Sentence {
 public:
  HOTSORT_PRINTF(2) void add(const char* format, ...);
  const char* text() const { return text_; }
  bool empty() const { return text_[0] == 0; }

 private:
  char text_[768] = {};
};

struct Reporter {
  HotSortErrorCallback callback = nullptr;
  void* user = nullptr;
  int64_t problem = -1;  // Named in the sentence, where a call has several.

  HOTSORT_PRINTF(3) HotSortResult fail(HotSortResult result, const char* format, ...) const;
  HotSortResult fail(const format::Fault& fault) const;
};

// Copies an app's struct, which may be from an earlier or a later header than ours, over a zeroed
// `copy`. `first_bytes` is the struct's size in the release that introduced it.
HotSortResult read_sized(const Reporter& reporter, const char* type, const void* from,
                         size_t first_bytes, void* copy, size_t copy_bytes);

// Fails, naming `argument`, unless it is given.
HotSortResult check_given(const Reporter& reporter, bool given, const char* argument);

// The API's constant for a result.
const char* result_name(HotSortResult result);

// A later release may give the member a meaning.
HotSortResult check_reserved(const Reporter& reporter, const char* type, uint32_t reserved);

// The first release's size of a struct whose last member was then `member`.
#define HOTSORT_SIZE_THROUGH(Struct, member) (offsetof(Struct, member) + sizeof(Struct::member))

}  // namespace hotsort::runtime
