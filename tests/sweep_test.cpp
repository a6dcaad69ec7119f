// The sweep of `hotsort bench`.
#include "tools/harness/sweep.h"

#include <gmock/gmock.h>

#include "gen/support/error.h"

namespace hotsort::test {
namespace {

using tools::Sweep;
using tools::SweepPoint;

Sweep sweep_with(uint64_t seed) {
  return {{{"rows", 1, 1000}, {"length", 4, 100'000}},
          [](const SweepPoint& point) { return point[0] * point[1] <= 1'000'000; },
          3,
          seed};
}

TEST(Sweep, FollowsItsSeedAndKeepsToWhatIsAllowed) {
  const Sweep sweep = sweep_with(1);
  EXPECT_EQ(sweep.points(), sweep_with(1).points());
  EXPECT_NE(sweep.points(), sweep_with(2).points());
  for (const SweepPoint& point : sweep.points()) {
    EXPECT_LE(point[0] * point[1], 1'000'000);
    EXPECT_GE(point[1], 4);
  }
}

TEST(Sweep, FindsTheCliffOfEachContender) {
  const Sweep sweep = sweep_with(1);
  std::vector<tools::Measurement> timed;
  for (const SweepPoint& point : sweep.points()) {
    const std::string name = concat(point[0], "x", point[1]);
    timed.push_back({"steep", name, 0, point[1] > 500 ? 30.0 : 10.0});
    timed.push_back({"smooth", name, 0, static_cast<double>(point[1])});
  }
  const std::string text = sweep.worst_ratios(timed);
  EXPECT_THAT(text, testing::HasSubstr("steep: worst ratio between neighbours in rows: 1.00"));
  EXPECT_THAT(text, testing::ContainsRegex("steep: [a-z ]+ length: 3.00, from [0-9]+x[45].. "
                                           ".10.0 us. to [0-9]+x[56].. .30.0 us."));
  EXPECT_THAT(text, testing::HasSubstr("smooth: worst ratio between neighbours in length: 1.25"));
}

}  // namespace
}  // namespace hotsort::test
