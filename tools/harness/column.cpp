#include "tools/harness/column.h"

#include "gen/support/error.h"

namespace hotsort::tools {

std::string with_row_bytes(std::string bytes, uint64_t from, uint64_t to) {
  if (from == to) return bytes;
  const uint64_t rows = bytes.size() / from;
  std::string changed(rows * to, 0);
  for (uint64_t row = 0; row < rows; ++row)
    bytes.copy(&changed[row * to], std::min(from, to), row * from);
  return changed;
}

Column with_width(Column column, uint32_t width) {
  return {width, with_row_bytes(std::move(column.bytes), column.width, width)};
}

void expect_same(const char* what, const Column& got, const Column& wanted) {
  if (got == wanted) return;
  for (size_t i = 0; i < got.size() && i < wanted.size(); ++i) {
    if (got[i] == wanted[i]) continue;
    throw Error(what, "[", i, "] is 0x", std::hex, got[i], ", but should be 0x", wanted[i], ".");
  }
  throw Error("There are ", got.size(), " ", what, ", but should be ", wanted.size(), ".");
}

}  // namespace hotsort::tools
