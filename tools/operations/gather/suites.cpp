#include "tools/operations/gather/case.h"

namespace hotsort::tools {
namespace {

void time_gathers(Bench& bench) { time_cases(bench, format::Operation::kGather, timed_gathers()); }

const bool gather_is_registered =
    register_check(format::Operation::kGather, {kEveryWidth, check_random_cases<random_gather_case>,
                                                /*one_type_is_enough=*/true}) &&
    register_bench(format::Operation::kGather, time_gathers);

}  // namespace
}  // namespace hotsort::tools
