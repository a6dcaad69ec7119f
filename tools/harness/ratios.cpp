#include "tools/harness/ratios.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>

#include "tools/harness/table.h"

namespace hotsort::tools {

void print_ratios(const std::vector<Measurement>& ours, const std::vector<Measurement>& peers) {
  const std::vector<int> widths = {-18, -22, 13, 10, -12, 10, 6};
  std::map<std::string, std::vector<double>> ratios;
  std::cout << '\n';
  for (const Measurement& row : ours) {
    const Measurement* best = nullptr;
    for (const Measurement& peer : peers) {
      if (peer.case_name != row.case_name || peer.count != row.count) continue;
      if (best == nullptr || peer.median_us < best->median_us) best = &peer;
    }
    if (best == nullptr) continue;
    if (ratios.empty())
      print_row(widths, {"algorithm", "case", "count", "time/us", "best peer", "time/us", "ratio"});
    const double ratio = ratios[row.algorithm].emplace_back(best->median_us / row.median_us);
    print_row(widths,
              {row.algorithm, row.case_name, with_commas(row.count), fixed(row.median_us, 1),
               best->algorithm, fixed(best->median_us, 1), fixed(ratio, 2)});
  }
  if (ratios.empty()) std::cout << "No compared row has the case and the count of a timed one.\n";
  for (const auto& [algorithm, own] : ratios) {
    double logarithms = 0;
    for (const double ratio : own) logarithms += std::log(ratio);
    const auto timed =
        std::count_if(ours.begin(), ours.end(),
                      [&name = algorithm](const auto& row) { return row.algorithm == name; });
    std::cout << algorithm << ": worst " << fixed(*std::min_element(own.begin(), own.end()), 2)
              << ", geometric mean "
              << fixed(std::exp(logarithms / static_cast<double>(own.size())), 2) << ", over "
              << own.size() << " of " << timed << " rows.\n";
  }
}

}  // namespace hotsort::tools
