// `hotsort scan`, `select`, `gather` and `unique`, their benchmarks, and the tiles example.
#include <gmock/gmock.h>

#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/harness/npy.h"

namespace hotsort::test {
namespace {

using testing::HasSubstr;
using Numbers = std::vector<uint64_t>;

constexpr uint64_t kMinusOne = ~uint64_t{0};

class FrameCommands : public testing::Test {
 protected:
  FrameCommands() { use_lavapipe(); }

  static std::string npy(char kind, uint32_t width, const Numbers& shape, const Numbers& numbers) {
    return npy_bytes({kind, shape, Column(width, numbers)});
  }
  // What the command writes to its -o.
  std::string output_of(const std::string& command) const {
    shell_.ok("hotsort " + command + " -o out.npy");
    return shell_.read("out.npy");
  }
  std::string refusal_of(const std::string& command) const {
    return shell_.refused("hotsort " + command + " -o never.npy");
  }

  Shell shell_;
};

TEST_F(FrameCommands, Scan) {
  shell_.write("in.npy", npy('u', 4, {4}, {5, 0xFFFFFFFF, 0, 3}));
  EXPECT_EQ(output_of("scan in.npy"), npy('u', 4, {4}, {0, 5, 4, 4}));
  EXPECT_EQ(output_of("scan in.npy --inclusive --in-place"), npy('u', 4, {4}, {5, 4, 4, 7}));
  EXPECT_EQ(output_of("scan in.npy --device-count=2"), npy('u', 4, {4}, {0, 5, 0, 3}));
  shell_.write("in.npy", npy('i', 1, {3}, {kMinusOne, kMinusOne, 7}));
  EXPECT_EQ(output_of("scan in.npy --inclusive"), npy('i', 4, {3}, {kMinusOne, kMinusOne - 1, 5}));
  shell_.write("in.npy", npy('u', 4, {0}, {}));
  EXPECT_EQ(output_of("scan in.npy"), npy('u', 4, {0}, {}));

  shell_.write("in.npy", npy('f', 4, {1}, {0}));
  EXPECT_THAT(refusal_of("scan in.npy"), HasSubstr("holds float32"));
  shell_.write("in.npy", npy('i', 8, {1}, {0}));
  EXPECT_THAT(refusal_of("scan in.npy"), HasSubstr("at most 32 bits"));
  shell_.write("in.npy", npy('u', 4, {1, 1}, {0}));
  EXPECT_THAT(refusal_of("scan in.npy"), HasSubstr("shape (1, 1)"));
}

TEST_F(FrameCommands, Select) {
  const std::string select = "select in.npy --flags=flags.npy";
  shell_.write("in.npy", npy('f', 8, {4}, {1, 2, kMinusOne, 4}));
  shell_.write("flags.npy", npy('i', 8, {4}, {0, 1ULL << 32, kMinusOne, 0}));
  EXPECT_EQ(output_of(select + " --positions-out=at.npy"), npy('f', 8, {2}, {2, kMinusOne}));
  EXPECT_EQ(shell_.read("at.npy"), npy('u', 4, {2}, {1, 2}));
  EXPECT_EQ(output_of(select + " --device-count=1"), npy('f', 8, {0}, {}));

  shell_.write("in.npy", npy('u', 2, {2, 3}, {1, 2, 3, 4, 5, 6}));
  EXPECT_THAT(refusal_of(select),
              HasSubstr("shape (4,), which does not begin the shape of in.npy, (2, 3)"));
  shell_.write("flags.npy", npy('b', 1, {2, 3}, {1, 0, 0, 0, 1, 1}));
  EXPECT_EQ(output_of(select), npy('u', 2, {3}, {1, 5, 6}));
  shell_.write("flags.npy", npy('b', 1, {2}, {0, 1}));
  EXPECT_EQ(output_of(select), npy('u', 2, {1, 3}, {4, 5, 6}));
  shell_.write("flags.npy", npy('f', 4, {2}, {0, 1}));
  EXPECT_THAT(refusal_of(select), HasSubstr("flags must be bool or integers"));
}

TEST_F(FrameCommands, Gather) {
  const std::string gather = "gather in.npy --indices=at.npy";
  shell_.write("in.npy", npy('u', 1, {2, 3}, {1, 2, 3, 4, 5, 6}));
  shell_.write("at.npy", npy('i', 8, {2, 2}, {1, 2, 1ULL << 32, 0}));
  EXPECT_EQ(output_of(gather), npy('u', 1, {2, 2, 3}, {4, 5, 6, 0, 0, 0, 0, 0, 0, 1, 2, 3}));
  shell_.write("in.npy", npy('f', 8, {2}, {7, 8}));
  shell_.write("at.npy", npy('u', 1, {3}, {1, 255, 0}));
  EXPECT_EQ(output_of(gather), npy('f', 8, {3}, {8, 0, 7}));
  EXPECT_EQ(output_of(gather + " --device-count=1"), npy('f', 8, {1}, {8}));
  shell_.write("in.npy", npy('f', 4, {0}, {}));
  EXPECT_EQ(output_of(gather), npy('f', 4, {3}, {0, 0, 0}));
  shell_.write("in.npy", npy('f', 4, {2, 0}, {}));
  EXPECT_EQ(output_of(gather), npy('f', 4, {3, 0}, {}));

  shell_.write("at.npy", npy('i', 2, {2}, {0, kMinusOne}));
  EXPECT_THAT(refusal_of(gather), HasSubstr("index 1 is -1"));
  shell_.write("at.npy", npy('b', 1, {1}, {1}));
  EXPECT_THAT(refusal_of(gather), HasSubstr("indices must be integers"));
}

TEST_F(FrameCommands, Unique) {
  const std::string unique = "unique in.npy --boundaries-out=at.npy";
  // Zeros of the two signs differ, and equal NaNs do not.
  shell_.write("in.npy", npy('f', 2, {5}, {0x8000, 0, 0, 0x7E00, 0x7E00}));
  EXPECT_EQ(output_of(unique), npy('f', 2, {3}, {0x8000, 0, 0x7E00}));
  EXPECT_EQ(shell_.read("at.npy"), npy('u', 4, {4}, {0, 1, 3, 5}));
  EXPECT_EQ(output_of(unique + " --bits=0:15 --device-count=4"),
            npy('f', 2, {2}, {0x8000, 0x7E00}));
  EXPECT_EQ(shell_.read("at.npy"), npy('u', 4, {3}, {0, 3, 4}));
  EXPECT_THAT(refusal_of("unique in.npy --bits=0:17"), HasSubstr("from 0 to 16"));
  shell_.write("in.npy", npy('i', 4, {0}, {}));
  EXPECT_EQ(output_of(unique), npy('i', 4, {0}, {}));
  EXPECT_EQ(shell_.read("at.npy"), npy('u', 4, {1}, {0}));
}

TEST_F(FrameCommands, TakeAnyTypeThatABundleHas) {
  shell_.write("pairs.hsb",
               make_bundle({{gen::load_config("generic/subgroup8")}, {"u64+u32"}, {"scan"}}));
  shell_.write("in.npy", npy('u', 4, {2}, {5, 3}));
  EXPECT_EQ(output_of("scan in.npy --target=pairs.hsb"), npy('u', 4, {2}, {0, 5}));
  EXPECT_THAT(refusal_of("unique in.npy --target=pairs.hsb"), HasSubstr("--ops=unique"));
}

TEST_F(FrameCommands, BenchmarksCheckWhatTheyTime) {
  const std::string rows = shell_.ok(
      "hotsort bench --ops=scan,select,gather,unique --sizes=200 "
      "--distributions=scan,select50,gather-near,unique8");
  for (const char* name : {"u32/scan", "u32/select50", "u32/gather-near", "u32/unique8"})
    EXPECT_THAT(rows, HasSubstr(name));
  EXPECT_THAT(shell_.ok("hotsort bench --ops=scan --sizes=200 --in-place"), HasSubstr("checked"));
}

TEST_F(FrameCommands, TilesExampleChecksItself) {
  EXPECT_THAT(shell_.ok("example-tiles"), HasSubstr("Rendered all 256 x 192 pixels correctly"));
}

}  // namespace
}  // namespace hotsort::test
