// Which radix passes run, and the forms that elements take between them.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tools/harness/random.h"
#include "tools/operations/sort/case.h"

namespace hotsort::test {
namespace {

// Tiles of 1,024 elements, on a grid of three.
std::string config_in(const std::string& form) {
  return concat(R"({"extends": "generic/subgroup8", "device": {"multiprocessors": 3},
      "radix": {"form": ")",
                form, R"(", "64": {"one_tile": [{"rows": 4}], "tiles": [{"rows": 16,
      "workgroups_per_multiprocessor": 1, "prefetch": true}]}}})");
}

class RadixSchedule : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  SortCase job(size_t count, const std::function<uint64_t(size_t)>& key) const {
    const ElementType& type = sorter_.spec.type;
    return {type.key->id, Column::generate(type.key_bytes(), count, key),
            Column::generate(type.value_bytes, count, std::identity())};
  }
  void check(const SortCase& sort) const { check_sorts(rig_.gpu(), sorter_, {sort}); }

  const Rig rig_{config_in(std::get<0>(GetParam()))};
  const ReadySorter sorter_ = rig_.sorter(std::get<1>(GetParam()), "radix");
};

// Signed keys around zero differ in every digit. Their range just fits some digits, or just does
// not.
TEST_P(RadixSchedule, FollowsRangesThatWrapRound) {
  Random random(19);
  for (int turn = 0; turn < 120; ++turn) {
    const uint32_t low_bit = random.one_in(3) ? random.below(12) : 0;
    const uint64_t step = uint64_t{1} << (low_bit + 8 * random.below(4));
    const uint64_t range = (254 + random.below(3)) * step + random.below(step);
    const uint64_t lowest = -1 - random.below(range);
    SortCase sort = job(700, [&](size_t i) {
      return lowest + (i == 99 ? 0 : i == 333 ? range : scramble(i + turn) % range);
    });
    sort.flags = (random.one_in(2) ? HOTSORT_SORT_DESCENDING : 0) |
                 (low_bit != 0 ? HOTSORT_SORT_BIT_RANGE : 0);
    sort.low_bit = low_bit;
    sort.high_bit = low_bit != 0 ? sort.keys.width * 8 - random.below(7) : 0;
    sort.keys_in_place = random.one_in(2);
    check(sort);
  }
}

// The guess sees only elements at even places, and so misses an outlier at an odd one.
TEST_P(RadixSchedule, SortsInPlaceWhetherOrNotTheCopyWasGuessedRightly) {
  for (const uint32_t usual_bits : {0, 8, 16, 24}) {
    for (const uint32_t outlier_bit : {0, 8, 16, 24}) {
      SortCase sort = job(2048, [&](size_t i) {
        return scramble(i) % (uint64_t{1} << usual_bits) | uint64_t{i == 77} << outlier_bit;
      });
      sort.keys_in_place = sort.values_in_place = true;
      check(sort);
    }
  }
}

// Each side of where records pass from one array to the next.
TEST_P(RadixSchedule, TakesEveryCutOfTheCount) {
  for (const size_t edge : {1024, 2048, 3072, 4096, 6144}) {
    for (const size_t count : {edge - 1, edge, edge + 1, edge + 2}) check(job(count, scramble));
  }
}

INSTANTIATE_TEST_SUITE_P(All, RadixSchedule,
                         testing::Values(std::tuple("look_back", "i32+u32"),
                                         std::tuple("look_back", "i64"),
                                         std::tuple("count_scan_scatter", "i32+u32")),
                         [](const auto& info) {
                           return test_name(std::get<0>(info.param) + "_" +
                                            std::get<1>(info.param));
                         });

}  // namespace
}  // namespace hotsort::test
