#include "tools/harness/table.h"

#include <cstdio>
#include <iomanip>

#include "gen/support/error.h"

namespace hotsort::tools {

std::string with_commas(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return digits;
}

std::string fixed(double number, int decimals) {
  return concat(std::fixed, std::setprecision(decimals), number);
}

void print_row(const std::vector<int>& widths, const std::vector<std::string>& cells) {
  for (size_t i = 0; i < cells.size(); ++i) {
    const bool last = i + 1 == cells.size();
    const int width = i < widths.size() && !(last && widths[i] < 0) ? widths[i] : 0;
    std::printf("%*s%s", width, cells[i].c_str(), last ? "\n" : "  ");
  }
  std::fflush(stdout);
}

}  // namespace hotsort::tools
