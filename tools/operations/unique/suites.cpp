#include "tools/operations/unique/case.h"

namespace hotsort::tools {
namespace {

void time_uniques(Bench& bench) { time_cases(bench, format::Operation::kUnique, timed_uniques()); }

const bool unique_is_registered =
    register_check(format::Operation::kUnique,
                   {kEveryWidth, check_random_cases<random_unique_case>}) &&
    register_bench(format::Operation::kUnique, time_uniques);

}  // namespace
}  // namespace hotsort::tools
