#include "tools/harness/column.h"

#include "gen/support/error.h"

namespace hotsort::tools {

void expect_same(const char* what, const Column& got, const Column& wanted) {
  if (got == wanted) return;
  for (size_t i = 0; i < got.size() && i < wanted.size(); ++i) {
    if (got[i] == wanted[i]) continue;
    throw Error(what, "[", i, "] is 0x", std::hex, got[i], ", but should be 0x", wanted[i], ".");
  }
  throw Error("There are ", got.size(), " ", what, ", but should be ", wanted.size(), ".");
}

}  // namespace hotsort::tools
