#include "tools/operations/select/case.h"

namespace hotsort::tools {
namespace {

void time_selects(Bench& bench) { time_cases(bench, format::Operation::kSelect, timed_selects()); }

const bool select_is_registered =
    register_check(format::Operation::kSelect,
                   {kEveryWidth, check_random_cases<random_select_case>}) &&
    register_bench(format::Operation::kSelect, time_selects);

}  // namespace
}  // namespace hotsort::tools
