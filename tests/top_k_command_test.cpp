// `hotsort top-k`, top-k in `hotsort bench`, and the sampling example.
#include <gmock/gmock.h>

#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/harness/npy.h"

namespace hotsort::test {
namespace {

using testing::HasSubstr;

constexpr uint64_t kNone = UINT32_MAX;

class TopKCommand : public testing::Test {
 protected:
  TopKCommand() { use_lavapipe(); }

  void write(const std::string& name, char kind, uint32_t width, std::vector<uint64_t> shape,
             const std::vector<uint64_t>& elements) {
    shell_.write(name, npy_bytes({kind, std::move(shape), {width, elements}}));
  }
  void expect(const std::string& name, char kind, uint32_t width, std::vector<uint64_t> shape,
              const std::vector<uint64_t>& elements) {
    EXPECT_EQ(shell_.read(name), npy_bytes({kind, std::move(shape), {width, elements}})) << name;
  }

  Shell shell_;
};

TEST_F(TopKCommand, WorksAlongTheLastAxis) {
  write("rows.npy", 'i', 4, {2, 1, 3}, {5, kNone, 5, 1, 9, 4});
  shell_.ok("hotsort top-k rows.npy -k 2 -o v.npy --indices-out=i.npy");
  expect("v.npy", 'i', 4, {2, 1, 2}, {5, 5, 9, 4});
  expect("i.npy", 'u', 4, {2, 1, 2}, {0, 2, 1, 2});

  write("lengths.npy", 'i', 8, {2, 1}, {2, uint64_t{1} << 40});
  shell_.ok("hotsort top-k rows.npy -k 4 --indices-out=i.npy --smallest --lengths=lengths.npy");
  expect("i.npy", 'u', 4, {2, 1, 4}, {1, 0, kNone, kNone, 0, 2, 1, kNone});

  shell_.ok("hotsort top-k rows.npy -k 0 -o v.npy");
  expect("v.npy", 'i', 4, {2, 1, 0}, {});
}

TEST_F(TopKCommand, TakesBeginsAndLeavesResultsUnsorted) {
  write("rows.npy", 'i', 4, {2, 4}, {9, 1, 5, 7, 3, 4, 8, 2});
  shell_.ok("hotsort top-k rows.npy -k 2 -o v.npy --indices-out=i.npy --unsorted");
  expect("v.npy", 'i', 4, {2, 2}, {9, 7, 4, 8});
  expect("i.npy", 'u', 4, {2, 2}, {0, 3, 1, 2});

  write("spans.npy", 'i', 2, {2, 2}, {1, 100, 3, 1});
  shell_.ok("hotsort top-k rows.npy -k 2 --indices-out=i.npy --lengths=spans.npy");
  expect("i.npy", 'u', 4, {2, 2}, {3, 2, kNone, kNone});
}

TEST_F(TopKCommand, TakesHalvesAndImages) {
  const std::vector<uint64_t> keys = {0x3C00, 0xC000, 0x4000, 0x8000, 0x0000};
  const std::vector<uint64_t> best = {0x4000, 0x3C00, 0x0000};
  for (const auto& [kind, flag] :
       {std::pair{'f', ""}, {'f', "--image"}, {'V', ""}, {'u', "--bf16"}}) {
    write("row.npy", kind, 2, {5}, keys);
    shell_.ok(std::string("hotsort top-k row.npy -k 3 -o v.npy --indices-out=i.npy ") + flag);
    expect("v.npy", kind, 2, {3}, best);
    expect("i.npy", 'u', 4, {3}, {2, 0, 4});
  }
}

TEST_F(TopKCommand, TakesNarrowIntegers) {
  write("row.npy", 'i', 2, {3}, {0x8000, 0x7FFF, 0xFFFF});
  shell_.ok("hotsort top-k row.npy -k 4 -o v.npy");
  expect("v.npy", 'i', 2, {4}, {0x7FFF, 0xFFFF, 0x8000, 0});
  write("row.npy", 'u', 2, {3}, {0x8000, 0x7FFF, 0xFFFF});
  shell_.ok("hotsort top-k row.npy -k 2 -o v.npy");
  expect("v.npy", 'u', 2, {2}, {0xFFFF, 0x8000});
  write("row.npy", 'b', 1, {3}, {0, 1, 0});
  shell_.ok("hotsort top-k row.npy -k 2 -o v.npy --indices-out=i.npy");
  expect("v.npy", 'b', 1, {2}, {1, 0});
  expect("i.npy", 'u', 4, {2}, {1, 0});
}

TEST_F(TopKCommand, TakesNumpysOrder) {
  write("row.npy", 'f', 2, {4}, {0x8000, 0x7C01, 0x0000, 0xFE00});
  shell_.ok("hotsort top-k row.npy -k 3 -o v.npy --indices-out=i.npy --float-order=numpy");
  expect("v.npy", 'f', 2, {3}, {0x7C01, 0xFE00, 0x8000});
  expect("i.npy", 'u', 4, {3}, {1, 3, 0});
}

// Such files pass the least size of a batch.
TEST_F(TopKCommand, JoinsBatchesAlongAnyAxis) {
  constexpr uint64_t kRows = 100'000;
  std::vector<uint64_t> keys(4 * kRows), best(3 * kRows), along(3 * kRows), across(3 * kRows);
  for (size_t row = 0; row < kRows; ++row) {
    for (size_t place = 0; place < 4; ++place) keys[place * kRows + row] = (row + place) % 4;
    for (size_t slot = 0; slot < 3; ++slot) {
      best[slot * kRows + row] = 3 - slot;
      across[slot * kRows + row] = (7 - slot - row % 4) % 4;
      along[row * 3 + slot] = (7 - slot - row * 4 / kRows) % 4;
    }
  }
  write("keys.npy", 'u', 1, {4, kRows}, keys);
  shell_.ok("hotsort top-k keys.npy -k 3 --axis=0 -o v.npy --indices-out=i.npy");
  expect("v.npy", 'u', 1, {3, kRows}, best);
  expect("i.npy", 'u', 4, {3, kRows}, across);
  write("keys.npy", 'u', 1, {kRows, 4}, keys);
  shell_.ok("hotsort top-k keys.npy -k 3 -o v.npy --indices-out=i.npy");
  expect("i.npy", 'u', 4, {kRows, 3}, along);
}

TEST_F(TopKCommand, RefusesBadInput) {
  write("rows.npy", 'u', 4, {2, 2}, {1, 2, 3, 4});
  write("halves.npy", 'u', 2, {1}, {1});
  write("scalar.npy", 'f', 4, {}, {0});
  write("negative.npy", 'i', 1, {2}, {1, 0xFF});
  write("spans.npy", 'i', 1, {2, 2}, {0, 1, 0xFF, 2});
  const auto refused = [&](const std::string& flags) {
    return shell_.refused("hotsort top-k -o v.npy --indices-out=i.npy " + flags);
  };
  EXPECT_THAT(refused("rows.npy -k=-1"), HasSubstr("not a whole number"));
  EXPECT_THAT(refused("rows.npy -k 4000000000"), HasSubstr("under 4 GiB"));
  EXPECT_THAT(refused("rows.npy -k 1 --axis=2"), HasSubstr("--axis=2 is out of range"));
  EXPECT_THAT(refused("rows.npy -k 1 --bf16"), HasSubstr("holds uint32"));
  EXPECT_THAT(refused("scalar.npy -k 1"), HasSubstr("must have an axis"));
  EXPECT_THAT(refused("rows.npy -k 1 --image"),
              HasSubstr("takes float32 or float16, but rows.npy holds uint32"));
  EXPECT_THAT(refused("rows.npy -k 1 --lengths=halves.npy"), HasSubstr("there are 2 rows"));
  EXPECT_THAT(refused("rows.npy -k 1 --lengths=scalar.npy"), HasSubstr("must be integers"));
  EXPECT_THAT(refused("rows.npy -k 1 --lengths=negative.npy"), HasSubstr("Length 1 of"));
  EXPECT_THAT(refused("rows.npy -k 1 --lengths=spans.npy"), HasSubstr("Begin 1 of"));
  EXPECT_THAT(shell_.refused("hotsort top-k rows.npy -k 1"), HasSubstr("Give -o"));
}

TEST_F(TopKCommand, IsInTheBenchmark) {
  shell_.ok(
      "hotsort bench --ops=top-k,top-k-images --sizes=60 --distributions=normal,masked "
      "--csv=t.csv");
  EXPECT_THAT(shell_.read("t.csv"), HasSubstr("auto,f32/1x60/k100,60,"));
  EXPECT_THAT(shell_.read("t.csv"), HasSubstr("auto,f32-image/1x60/k100/masked,60,"));
  EXPECT_THAT(shell_.read("t.csv"), HasSubstr("auto,f32/1x60/k100/unsorted,60,"));

  EXPECT_THAT(
      shell_.ok("hotsort bench --ops=top-k --sweep --sizes=12"),
      testing::ContainsRegex("between neighbours in length: [0-9.]+, from f32/.*/unsorted"));
  EXPECT_THAT(shell_.ok("hotsort bench --ops=top-k --top-k-shapes=3x2^5x2"),
              HasSubstr("f32/3x32/k2"));
  EXPECT_THAT(shell_.refused("hotsort bench --ops=top-k --top-k-shapes=3x32"),
              HasSubstr("is not ROWSxLENGTHxK"));
  EXPECT_THAT(shell_.refused("hotsort bench --ops=sort --sweep"), HasSubstr("needs --ops=top-k"));
}

TEST_F(TopKCommand, HasAnExample) {
  EXPECT_THAT(shell_.ok("example-sampling"), HasSubstr("4 rows of 50257 logits are correct"));
}

}  // namespace
}  // namespace hotsort::test
