// Inputs that have broken other GPU sorts, through every algorithm.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <limits>
#include <thread>

#include "gen/sort/algorithms.h"
#include "tests/support/lavapipe.h"
#include "tools/harness/plans.h"
#include "tools/operations/sort/case.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::test {
namespace {

using Words = std::vector<uint64_t>;
using KeyAt = std::function<uint64_t(size_t)>;

// The elements that a workgroup of generic/subgroup8 takes: in the radix sort, in the partition
// sort's split, in the bitonic sort, and in the partition sort's finish.
constexpr uint32_t kTiles[] = {512, 896, 1024, 1152};

uint64_t bits_of(float number) { return std::bit_cast<uint32_t>(number); }

// The reference itself, against results that are written out.
TEST(ReferenceSort, OrdersFloatsAsDocumented) {
  const float infinity = std::numeric_limits<float>::infinity();
  const Words rising = {
      bits_of(-infinity), bits_of(-1.0F), 0x80000001, bits_of(-0.0F), bits_of(0.0F), 1,
      bits_of(infinity),  0x7F800001,     0x7FFFFFFF, 0xFFFFFFFF,     0xFF800001};
  SortCase job{HOTSORT_KEY_F32, {4, Words(rising.rbegin(), rising.rend())}};
  EXPECT_EQ(reference_sort(job).keys, Column(4, rising));
  job.flags = HOTSORT_SORT_DESCENDING;
  EXPECT_EQ(reference_sort(job).keys, job.keys);
  // A shorter range leaves the subtraction out, so negative NaNs come first.
  job = {HOTSORT_KEY_F32, {4, Words{0x7FC00000, 0, 0xFFC00000}}, {}, HOTSORT_SORT_BIT_RANGE, 1, 32};
  EXPECT_EQ(reference_sort(job).keys, Column(4, Words{0xFFC00000, 0, 0x7FC00000}));
}

TEST(ReferenceSort, KeepsTiesAsDocumented) {
  SortCase job{HOTSORT_KEY_U32,
               {4, Words{0x15, 0x25, 0x04, 0x35}},
               {4, Words{9, 8, 7, 8}},
               HOTSORT_SORT_BIT_RANGE | HOTSORT_SORT_DESCENDING,
               0,
               4};
  EXPECT_EQ(reference_sort(job).keys, Column(4, Words{0x15, 0x25, 0x35, 0x04}));
  job.flags |= HOTSORT_SORT_TIES_BY_VALUE;
  EXPECT_EQ(reference_sort(job).keys, Column(4, Words{0x25, 0x35, 0x15, 0x04}));
}

class Contract : public testing::TestWithParam<std::string> {
 protected:
  // Values are positions, so ties by value gives the stable order too, where a network needs it.
  SortCase pairs(size_t count, const KeyAt& key, uint32_t flags = 0) const {
    if (GetParam() == "bitonic" && count > sorter_.target.block_count)
      flags |= HOTSORT_SORT_TIES_BY_VALUE;
    return {HOTSORT_KEY_U32, Column::generate(4, count, key),
            Column::generate(4, count, std::identity()), flags};
  }
  void check(const SortCase& job) const { check_sorts(rig_.gpu(), sorter_, {job}); }
  static void expect_right(SortRun& run, const std::vector<SortResult>& results) {
    EXPECT_EQ(error_of([&] { expect_same(results[0], reference_sort(run.job(0))); }), "no error")
        << run.job(0).describe();
  }

  uint32_t tile() const {
    return GetParam() == "radix" ? kTiles[0] : GetParam() == "partition" ? kTiles[3] : kTiles[2];
  }

  void ties_and_extremes();
  void thresholds();
  void bit_ranges();
  void floats();
  void stale_scratch();
  void replayed_counts();
  void threads();
  void many_problems();

  Rig rig_;
  ReadySorter sorter_ = rig_.sorter("u32+u32", GetParam());
};

// Every array lies between canaries, four bytes off alignment, with exactly the scratch asked for.
void Contract::ties_and_extremes() {
  std::vector<size_t> counts = {1, 3, 33, 65};
  for (const size_t tile : kTiles) counts.insert(counts.end(), {tile - 1, tile + 1, 3 * tile + 1});
  for (const size_t count : counts) {
    check(pairs(count, [](size_t) { return 7; }));
    check(pairs(count, [](size_t i) { return i / 32 & 1; }));
    check(pairs(count, [](size_t i) { return 0xABCDEF00 | (255 - i % 256); }));
    check(pairs(count, [](size_t) { return 0xFFFFFFFF; }));
    check(pairs(count, [](size_t) { return 0; }, HOTSORT_SORT_DESCENDING));
  }
  check(pairs(4096, [](size_t i) { return (255 - i % 256) * 0x01010101; }));
  const SortCase job{HOTSORT_KEY_I32,
                     {4, Words{0, 0x80000000, 5, 5, 0x7FFFFFFF, 0x80000000}},
                     {},
                     HOTSORT_SORT_DESCENDING | HOTSORT_SORT_ARGSORT};
  EXPECT_EQ(run_sort(rig_.gpu(), sorter_, job).values, Column(4, Words{4, 2, 3, 0, 1, 5}));
}

// `first` is the least count with the new steps, so these surround both it and the count before.
void Contract::thresholds() {
  format::Inputs inputs;
  inputs[format::Input::kTiesByValue] = GetParam() == "bitonic";
  const std::vector<uint64_t> firsts = find_thresholds(sorter_.plan(), inputs, 70'000);
  EXPECT_GE(firsts.size(), 2);
  for (const uint64_t first : firsts) {
    for (size_t count = std::max<size_t>(first, 2) - 2; count <= first + 1; ++count)
      check(pairs(count, [](size_t i) { return scramble(i % 999); }));
  }
}

// Zero, odd and even numbers of radix passes.
void Contract::bit_ranges() {
  for (const size_t count : {10, 100'000}) {
    for (const auto& [low, high] : {std::pair{0U, 0U}, {0U, 1U}, {3U, 17U}, {0U, 24U}}) {
      SortCase job{HOTSORT_KEY_U32,
                   Column::generate(4, count, scramble),
                   {},
                   HOTSORT_SORT_BIT_RANGE | HOTSORT_SORT_ARGSORT,
                   low,
                   high};
      check(job);
      job.keys_in_place = true;
      check(job);
    }
  }
}

void Contract::floats() {
  const Words specials = {0x7FC00000, 0xFFC00000, 0x7F800000, 0xFF800000,
                          0,          0x80000000, 1,          0x80000001};
  std::vector<size_t> counts = {32, 33, 128, 129};
  for (const size_t tile : kTiles) counts.push_back(tile + 1);
  for (const size_t count : counts) {
    SortCase job = pairs(count, [&](size_t i) { return specials[scramble(i) % specials.size()]; });
    job.key_type = HOTSORT_KEY_F32;
    check(job);
  }
}

void Contract::stale_scratch() {
  SortRun run(rig_.gpu(), sorter_, {pairs(20'000, scramble)});
  expect_right(run, run.run());
  expect_right(run, run.run());
  for (const char byte : {'\xFF', '\0'}) {
    run.fill_scratch(byte);
    expect_right(run, run.run());
  }
}

void Contract::replayed_counts() {
  constexpr uint32_t kCapacity = 1'000'000;
  SortCase job = pairs(kCapacity, scramble);
  job.device_count = 0;
  SortRun run(rig_.gpu(), sorter_, {job});
  for (const uint32_t count : {0U, 1U, tile() + 1, kCapacity, 7U, kCapacity + 1, UINT32_MAX}) {
    run.job(0).device_count = count;
    expect_right(run, run.run());
  }
}

void Contract::threads() {
  const size_t counts[] = {10, 5'000, 300'000};
  std::optional<SortRun> runs[3];
  std::vector<std::thread> threads;
  threads.reserve(3);
  for (size_t i = 0; i < 3; ++i) {
    threads.emplace_back(
        [&, i] { runs[i].emplace(rig_.gpu(), sorter_, std::vector{pairs(counts[i], scramble)}); });
  }
  for (std::thread& thread : threads) thread.join();
  for (auto& run : runs) run->upload();
  rig_.gpu().submit({runs[0]->commands(), runs[1]->commands(), runs[2]->commands()});
  for (auto& run : runs) expect_right(*run, run->download());
}

void Contract::many_problems() {
  std::vector<SortCase> jobs;
  jobs.reserve(200);
  for (size_t problem = 0; problem < 200; ++problem) {
    jobs.push_back(pairs(problem % 50 == 7 ? 9'000 : problem * 5,
                         [&](size_t i) { return scramble(i + problem) % 999; }));
  }
  check_sorts(rig_.gpu(), sorter_, jobs);
}

// One test, since most of its time goes to making the sorter.
TEST_P(Contract, Holds) {
  ties_and_extremes();
  thresholds();
  bit_ranges();
  floats();
  stale_scratch();
  replayed_counts();
  threads();
  many_problems();
  // Both sides of a power of two, whose times the benchmark compares.
  if (GetParam() == "auto") {
    for (const size_t count : {2'000'000, 2'100'000}) check(pairs(count, scramble));
  }
  rig_.check(sorter_, 20'000, 40);
}

std::vector<std::string> algorithm_names() {
  std::vector<std::string> names = {"auto"};
  for (const std::string& family : gen::sort_families()) names.push_back(family);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Algorithms, Contract, testing::ValuesIn(algorithm_names()),
                         [](const auto& info) { return info.param; });

// The harness must be able to fail.
TEST(GuardedArrays, NoticeAStrayWrite) {
  const Rig rig;
  DeviceArrays arrays(rig.gpu(), Guards::kOn);
  Array array = Array::output("array", 4, 2);
  array.written = {{0, 1}};
  arrays.lay_out({array});
  for (const int64_t offset : {-4, 4, 8}) {
    arrays.upload();
    rig.gpu().run([&](VkCommandBuffer commands) {
      vkCmdFillBuffer(commands, arrays.memory(0).buffer, arrays.memory(0).offset + offset, 4, 0);
    });
    EXPECT_THAT(error_of([&] { arrays.check_guards(); }),
                testing::HasSubstr("Byte " + std::to_string(offset) + " of array"));
  }
}

}  // namespace
}  // namespace hotsort::test
