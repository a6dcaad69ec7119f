#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hotsort::tools {

// 1234567 as "1,234,567".
std::string with_commas(uint64_t number);
std::string fixed(double number, int decimals);

// If `path` names the standard output, all that is printed from now on goes to standard error.
void make_way_for_output(const std::string& path);

// Prints one row at once. A positive width aligns its cell to the right, a negative one to the
// left.
void print_row(const std::vector<int>& widths, const std::vector<std::string>& cells);

}  // namespace hotsort::tools
