#include "tools/harness/table.h"

#include <cstdlib>
#include <iomanip>
#include <iostream>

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

void make_way_for_output(const std::string& path) {
  if (path == "-") std::cout.rdbuf(std::cerr.rdbuf());
}

void print_row(const std::vector<int>& widths, const std::vector<std::string>& cells) {
  std::string row;
  for (size_t i = 0; i < cells.size(); ++i) {
    const bool last = i + 1 == cells.size();
    const int width = i < widths.size() && !(last && widths[i] < 0) ? widths[i] : 0;
    row += concat(width < 0 ? std::left : std::right, std::setw(std::abs(width)), cells[i],
                  last ? "\n" : "  ");
  }
  std::cout << row << std::flush;
}

}  // namespace hotsort::tools
