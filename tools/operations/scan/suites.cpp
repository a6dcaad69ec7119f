#include "tools/operations/scan/case.h"

namespace hotsort::tools {
namespace {

void time_scans(Bench& bench) {
  const BenchFilters& filters = bench.filters();
  time_cases(bench, format::Operation::kScan, timed_scans(filters.in_place),
             filters.in_place || filters.refill);
}

const bool scan_is_registered =
    register_check(format::Operation::kScan, {kEveryWidth, check_random_cases<random_scan_case>,
                                              /*one_type_is_enough=*/true}) &&
    register_bench(format::Operation::kScan, time_scans);

}  // namespace
}  // namespace hotsort::tools
