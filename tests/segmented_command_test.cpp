// The command lines of the segmented sort and the run table.
#include <gmock/gmock.h>

#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tests/support/small_segments.h"
#include "tools/harness/npy.h"

namespace hotsort::test {
namespace {

using testing::HasSubstr;
using Numbers = std::vector<uint64_t>;

class SegmentCommands : public testing::Test {
 protected:
  SegmentCommands() {
    use_lavapipe();
    shell_.write("small.json", small_segments_config("generic/subgroup8"));
  }

  void save(const std::string& name, char kind, uint32_t width, const Numbers& shape,
            const Numbers& numbers) {
    shell_.write(name, npy_bytes({kind, shape, Column(width, numbers)}));
  }
  Numbers load(const std::string& name, const Numbers& shape) {
    const NpyArray array = read_npy(shell_.path(name));
    EXPECT_EQ(array.shape, shape);
    Numbers numbers(array.elements.size());
    for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = array.elements[i];
    return numbers;
  }

  Shell shell_;
};

TEST_F(SegmentCommands, SortRowsAndSegments) {
  const std::string sort = "hotsort sort --config=small.json -o out.npy ";
  const Numbers keys = {5, 3, 4, 9, 9, 1, 7, 2};
  save("rows.npy", 'u', 4, {2, 1, 4}, keys);
  shell_.ok(sort + "rows.npy --argsort --values-out=at.npy");
  EXPECT_EQ(load("out.npy", {2, 1, 4}), (Numbers{3, 4, 5, 9, 1, 2, 7, 9}));
  EXPECT_EQ(load("at.npy", {2, 1, 4}), (Numbers{1, 2, 0, 3, 1, 3, 2, 0}));
  save("empty.npy", 'u', 4, {3, 0}, {});
  shell_.ok(sort + "empty.npy");
  EXPECT_EQ(load("out.npy", {3, 0}), Numbers{});

  save("keys.npy", 'u', 4, {8}, keys);
  save("boundaries.npy", 'i', 8, {3}, {1, 4, 7});
  shell_.ok(sort + "keys.npy --segments=boundaries.npy --descending");
  EXPECT_EQ(load("out.npy", {8}), (Numbers{5, 9, 4, 3, 9, 7, 1, 2}));
  save("ends.npy", 'u', 1, {3, 2}, {4, 8, 3, 1, 0, 2});
  shell_.ok(sort + "keys.npy --segments=ends.npy --argsort --device-count=7");
  EXPECT_EQ(load("out.npy", {8}), (Numbers{1, 0, 2, 3, 5, 6, 4, 7}));
}

TEST_F(SegmentCommands, RefuseBadOffsets) {
  const std::string sort = "hotsort sort -o out.npy --segments=offsets.npy ";
  save("keys.npy", 'u', 4, {4}, {4, 3, 2, 1});
  save("offsets.npy", 'i', 2, {4}, {0, 2, 0xFFFF, 5});
  EXPECT_THAT(shell_.refused(sort + "keys.npy"), HasSubstr("offset 2 is -1"));
  save("offsets.npy", 'u', 8, {3}, {0, 5, uint64_t{1} << 32});
  EXPECT_THAT(shell_.refused(sort + "keys.npy"), HasSubstr("offset 1 is 5"));
  save("offsets.npy", 'f', 4, {1}, {0});
  EXPECT_THAT(shell_.refused(sort + "keys.npy"), HasSubstr("must be integers"));
  save("offsets.npy", 'u', 4, {1, 3}, {0, 1, 2});
  EXPECT_THAT(shell_.refused(sort + "keys.npy"), HasSubstr("shape (1, 3)"));
  save("rows.npy", 'u', 4, {2, 2}, {4, 3, 2, 1});
  EXPECT_THAT(shell_.refused(sort + "rows.npy"), HasSubstr("one dimension"));
}

TEST_F(SegmentCommands, RefuseOverlapsAndNameTheFirst) {
  const std::string sort = "hotsort sort -o out.npy --segments=offsets.npy keys.npy";
  save("keys.npy", 'u', 4, {8}, {8, 7, 6, 5, 4, 3, 2, 1});
  save("offsets.npy", 'u', 4, {4}, {0, 5, 2, 8});
  EXPECT_THAT(shell_.refused(sort), HasSubstr("segment 0, [0, 5), overlaps segment 2, [2, 8)."));
  save("keys.npy", 'u', 4, {100}, Numbers(100));
  save("offsets.npy", 'u', 4, {2, 2}, {0, 60, 30, 90});
  EXPECT_THAT(shell_.refused(sort), HasSubstr("segment 0, [0, 60), overlaps segment 1, [30, 90)."));
  // In no order, with an empty segment inside another, and with two that only touch.
  save("offsets.npy", 'u', 4, {6, 2}, {80, 90, 85, 86, 49, 52, 5, 5, 20, 50, 0, 20});
  EXPECT_THAT(shell_.refused(sort),
              HasSubstr("segment 4, [20, 50), overlaps segment 2, [49, 52)."));
}

TEST_F(SegmentCommands, MakeAPathRasterizersTable) {
  const auto key = [](uint64_t path, uint64_t y, uint64_t x, uint64_t id) {
    return path << 56 | y << 44 | x << 32 | id;
  };
  save("keys.npy", 'u', 8, {6},
       {key(0, 1, 1, 0), key(0, 1, 1, 1), key(0, 1, 4, 8), key(0, 2, 0, 3), key(2, 2, 5, 16),
        key(2, 2, 6, 17)});
  const std::string runs = "hotsort runs keys.npy -o table.npy ";
  EXPECT_THAT(shell_.refused(runs + "--field=0:25"), HasSubstr("24 bits"));
  EXPECT_THAT(shell_.refused(runs + "--field=0:1"), HasSubstr("key 2 begins a second run of 0"));
  shell_.ok(runs + "--field=56:58 --match=7:0 --steps=0xFFF00000000000:0xFFF00000000");
  EXPECT_EQ(load("table.npy", {4, 4}), (Numbers{0, 4, 2, 1, 0, 0, 0, 0, 4, 2, 1, 1, 0, 0, 0, 0}));
}

TEST_F(SegmentCommands, BenchmarksCheckWhatTheyTime) {
  const std::string rows = shell_.ok(
      "hotsort bench --config=small.json --ops=segmented,runs --types=u32 --sizes=2000 "
      "--distributions=len8,upto100,one-long,screen-tiles,3x500,3x500/boundaries/zipf");
  for (const char* name : {"u32/len8", "u32/upto100", "u32/one-long", "u32/screen-tiles",
                           "u32/3x500 ", "u32/3x500/boundaries/zipf", "u32/runs13"}) {
    EXPECT_THAT(rows, HasSubstr(name));
  }
  const std::string bench = "hotsort bench --config=small.json --ops=segmented --types=u32 ";
  EXPECT_THAT(shell_.ok(bench + "--sweep --sizes=40"), HasSubstr("length"));
  EXPECT_THAT(shell_.refused(bench + "--distributions=0x5"), HasSubstr("ROWSxLENGTH"));
  EXPECT_THAT(shell_.refused(bench + "--distributions=70000x70000"), HasSubstr("4 GiB"));
}

}  // namespace
}  // namespace hotsort::test
