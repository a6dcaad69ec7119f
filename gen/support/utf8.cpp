// A file of its own, compiled as C++17, because Clang cannot compile LLVM 14's JSON.h as C++20.
#include "gen/support/utf8.h"

#include <llvm/Support/JSON.h>

namespace hotsort {

size_t valid_utf8_bytes(const std::string& text) {
  size_t first_invalid = 0;
  return llvm::json::isUTF8(text, &first_invalid) ? text.size() : first_invalid;
}

}  // namespace hotsort
