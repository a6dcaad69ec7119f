// The radix sort's kernels on lavapipe, in both forms and with both rankings.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/hard_inputs.h"
#include "tests/support/lavapipe.h"
#include "tools/operations/sort/case.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::test {
namespace {

constexpr size_t kTile = 256;

struct Variant {
  std::string name;
  std::string config;
  std::string type;
  uint32_t max_count = 6000;
};

// Tiles of kTile elements, on a grid of three workgroups, so that each takes many of them.
Variant tiny(const std::string& name, uint32_t lanes, bool emulated, const std::string& type,
             uint32_t invocations, const std::string& method, bool prefetch = false) {
  const std::string shape =
      concat(R"({"tiles": [{"invocations": )", invocations, R"(, "rows": )", kTile / invocations,
             R"(, "workgroups_per_multiprocessor": 1, "prefetch": )", prefetch ? "true" : "false",
             R"(}], "survey": {"rows": 2, "workgroups_per_multiprocessor": 1}})");
  return {name,
          concat(R"({"extends": "generic/portable", "device": {"multiprocessors": 3, "lanes": )",
                 lanes, R"(, "subgroups": ")", emulated ? "emulated" : "native",
                 R"(", "max_invocations": 256, "shared_bytes": 32768, "int64": )",
                 lanes == 16 ? "true" : "false", R"(}, "radix": {)", method, R"(, ")",
                 gen::parse_element_type(type).words() * 32, R"(": )", shape, "}}"),
          type};
}

const std::string kChunks = R"("form": "count_scan_scatter")";
const std::string kLookBack = R"("form": "look_back", "window": 2, "patience": 8)";
const std::string kAtomics = R"(, "ranking": "checked_atomics")";
const std::string kBallots = R"(, "ranking": "ballots")";
const std::string kHeldBack = R"(, "test": {"hold_back": 1000000})";
const std::string kBackwards = R"(, "test": {"serve_lanes_backwards": true})";
const std::string kBothFaults = R"(, "test": {"hold_back": 3, "serve_lanes_backwards": true})";

const Variant kLookBackKeys = tiny("look_back", 8, false, "u32", 64, kLookBack + kAtomics, true);
const Variant kHeldBackKeys =
    tiny("tile_0_held_back", 16, false, "u64", 256, kLookBack + kBallots + kHeldBack);
const Variant kChunkPairs = tiny("chunks_4_lanes", 4, false, "u32+u32", 64, kChunks);
const Variant kFaultyPairs = tiny("fallback_and_repair", 16, false, "u32+u32", 128,
                                  kLookBack + kAtomics + kBothFaults, true);

std::string variant_name(const testing::TestParamInfo<Variant>& info) {
  return test_name(info.param.name + "_" + info.param.type);
}

// For each number of spare bits, foldable digits that just fit them or just do not, with and
// without wrapping round.
void check_folds(const Gpu& gpu, const ReadySorter& sorter) {
  for (uint32_t spare_bits = 1; spare_bits < 8; ++spare_bits) {
    for (const uint32_t turn : {0, 1, 2, 3}) {
      const uint64_t lowest = turn / 2 * 0x3D, values = (1U << spare_bits) + turn % 2;
      SortCase job{HOTSORT_KEY_U64, Column::generate(8, 5 * kTile + 3, [&](size_t i) {
                     return (scramble(i) & ~uint64_t{0xFF000000}) | (lowest + i % values) << 24;
                   })};
      job.values = Column::generate(sorter.spec.type.value_bytes, job.keys.size(), scramble);
      job.flags = HOTSORT_SORT_BIT_RANGE | (spare_bits % 2 == 0 ? HOTSORT_SORT_DESCENDING : 0);
      job.low_bit = 24;
      job.high_bit = 40 - spare_bits;
      job.keys_in_place = spare_bits % 3 == 0;
      check_sorts(gpu, sorter, {job});
    }
  }
}

class RadixVariants : public testing::TestWithParam<Variant> {};

TEST_P(RadixVariants, ServeRandomRequests) {
  const Rig rig(GetParam().config);
  const ReadySorter sorter = rig.sorter(GetParam().type, "radix");
  rig.check(sorter, GetParam().max_count, 40);
  check_lane_patterns(rig.gpu(), sorter, kTile);
  if (sorter.spec.type.key_bytes() == 8) check_folds(rig.gpu(), sorter);
}

INSTANTIATE_TEST_SUITE_P(
    All, RadixVariants,
    testing::Values(
        // With more chunks than one round of the scan takes.
        Variant{"defaults_4_lanes", "generic/subgroup4", "u32", 50000},
        Variant{"defaults_portable", "generic/portable", "u32"},
        tiny("repair", 8, false, "u32", 64, kLookBack + kAtomics + kBackwards, true), kHeldBackKeys,
        tiny("chunks_repair", 8, false, "u64+u32", 128, kChunks + kAtomics + kBackwards, true),
        tiny("fallback_and_repair", 8, false, "u32+u64", 128, kLookBack + kAtomics + kBothFaults),
        tiny("chunks", 16, false, "u64+u64", 128, kChunks + kBallots),
        tiny("emulated_32_lanes", 32, true, "u32+u32", 128, kLookBack + kAtomics + kBothFaults),
        tiny("emulated_64_lanes", 64, true, "u32+u32", 128, kChunks + kBallots)),
    variant_name);

// 32-bit keys, with their positions as values if the type has any.
class RadixCases : public testing::TestWithParam<Variant> {
 protected:
  SortCase job(size_t count, const std::function<uint64_t(size_t)>& key) const {
    SortCase made;
    made.keys = Column::generate(4, count, key);
    made.values =
        Column::generate(sorter_.spec.type.value_bytes, count, [](size_t i) { return i; });
    return made;
  }
  void check(const SortCase& sort) const { check_sorts(rig_.gpu(), sorter_, {sort}); }
  void check_in_every_place(SortCase sort) const {
    for (const int places : {0, 1, 2, 3}) {
      sort.keys_in_place = (places & 1) != 0;
      sort.values_in_place = (places & 2) != 0;
      check(sort);
    }
  }

  void check_ties() const {
    check_lane_patterns(rig_.gpu(), sorter_, kTile);
    check(job(3 * kTile + 1, [](size_t i) { return 0xABCDEF00 | (255 - i / 4); }));
  }

  void check_padding() const {
    for (const size_t count : {kTile - 1, kTile + 1, 2 * kTile - 3}) {
      check(job(count, [](size_t) { return 0xFFFFFFFF; }));
      check(job(count, [](size_t i) { return 0xFFFFFFFF - (i % 3 << 24) - (i == 0); }));
      SortCase zeros = job(count, [](size_t i) { return i == 5; });
      zeros.flags = HOTSORT_SORT_DESCENDING;
      check(zeros);
    }
  }

  // The host knows the number of passes from the range, and the device from the keys.
  void check_numbers_of_passes() const {
    for (const size_t count : {size_t{10}, 3 * kTile + 5}) {
      for (const auto& [low, high] : {std::pair(0, 0), {0, 1}, {3, 17}, {0, 24}}) {
        SortCase ranged = job(count, scramble);
        ranged.flags = HOTSORT_SORT_BIT_RANGE;
        ranged.low_bit = low;
        ranged.high_bit = high;
        check_in_every_place(ranged);
      }
      for (const uint32_t varying : {0U, 0xFFU, 0xFF000000U, 0xFF00FF00U, 0xFFFF00FFU}) {
        SortCase floats =
            job(count, [&](size_t i) { return 0x40302010 ^ (scramble(i) & varying); });
        check_in_every_place(floats);
        floats.key_type = HOTSORT_KEY_F32;
        check(floats);
      }
    }
    // Only the last key differs, and only one workgroup of the histogram sees it.
    check(job(9 * kTile, [](size_t i) { return i + 1 < 9 * kTile ? 0x10000 : 0; }));
  }

  void check_replays() const {
    constexpr uint32_t kCapacity = 40 * kTile;
    SortCase recorded = job(kCapacity, scramble);
    recorded.device_count = 0;
    SortRun run(rig_.gpu(), sorter_, {recorded});
    run.fill_scratch('\xFF');
    for (const uint32_t live :
         {kCapacity, 0U, 1U, uint32_t{kTile + 1}, kCapacity, 7U, kCapacity + 1, UINT32_MAX}) {
      run.job(0).device_count = live;
      expect_same(run.run().front(), reference_sort(run.job(0)));
    }
  }

  Rig rig_{GetParam().config};
  ReadySorter sorter_ = rig_.sorter(GetParam().type, "radix");
};

// One test, since most of its time goes to compiling the kernels.
TEST_P(RadixCases, SortTheInputsThatBreakRadixSorts) {
  check_ties();
  check_padding();
  check_numbers_of_passes();
  check_replays();
  // More tiles than the grid may take in turns.
  check(job(900 * kTile + 1, scramble));
  rig_.check(sorter_, 6000, 60);
}

INSTANTIATE_TEST_SUITE_P(All, RadixCases, testing::Values(kLookBackKeys, kChunkPairs, kFaultyPairs),
                         variant_name);

// Those of 7 bits leave a key an odd number of passes, and a narrow last digit.
TEST(Radix, SortsWithDigitsOfAnyWidth) {
  for (const auto& [bits, type, method] :
       {std::tuple(5, "u64+u64", kChunks),
        {7, "u32", concat(kLookBack, kAtomics, kBothFaults)},
        {9, "u64+u32", kLookBack + kAtomics},
        {10, "u32+u32", concat(kChunks, kAtomics, kBackwards)}}) {
    SCOPED_TRACE(bits);
    const Rig rig(concat(R"({"extends": "generic/subgroup32", "radix": {"digit_bits": )", bits, ",",
                         method, R"(}, "partition": {"prefix": {"test": {"skip_digits": 3}}, "96":
                         [{"up_to": 9}]}, "device": {"shared_bytes": 49152, "subgroups": ")",
                         bits == 10 ? "emulated" : "native", "\"}}"),
                  Rig::kStrictDevice);
    rig.check(rig.sorter(type, bits == 9 ? "partition" : "radix"), 12000, 12);
  }
}

TEST(Radix, RefusesToCountMoreHeldBackTilesThanTheDriverWould) {
  const Rig rig(tiny("", 8, false, "u32", 64, kLookBack + R"(, "test": {"hold_back": 1})").config);
  const ReadySorter sorter = rig.sorter("u32", "radix");
  const auto sort = [&](size_t count) {
    check_sorts(rig.gpu(), sorter, {{HOTSORT_KEY_U32, Column::generate(4, count, scramble)}});
  };
  sort(100 * kTile);
  EXPECT_THAT(error_of([&] { sort(5000 * kTile); }), testing::HasSubstr("device.loop_iterations"));
}

TEST(Radix, FinishesOnOneDriverThread) {
  setenv("LP_NUM_THREADS", "1", 1);
  const Rig rig(kLookBackKeys.config);
  check_sorts(rig.gpu(), rig.sorter("u32", "radix"),
              {{HOTSORT_KEY_U32, Column::generate(4, 64 * kTile, scramble)}});
}

TEST(Radix, FinishesOnOneDriverThreadWithTileZeroHeldBack) {
  setenv("LP_NUM_THREADS", "1", 1);
  const Rig rig(kFaultyPairs.config);
  SortCase job;
  job.keys = Column::generate(4, 64 * kTile, scramble);
  job.flags = HOTSORT_SORT_ARGSORT;
  check_sorts(rig.gpu(), rig.sorter("u32+u32", "radix"), {job});
}

// A lone pass goes straight from the input to the output. Any second one writes the spare keys,
// which come first in the scratch.
bool takes_one_pass(const Gpu& gpu, const ReadySorter& sorter, const SortCase& job) {
  SortRun run(gpu, sorter, {job});
  run.fill_scratch('x');
  expect_same(run.run().front(), reference_sort(job));
  return run.scratch(0).starts_with(std::string(job.keys.bytes.size(), 'x'));
}

TEST(Radix, SkipsConstantDigits) {
  const Rig rig(kLookBackKeys.config);
  const ReadySorter sorter = rig.sorter("u32", "radix");
  const auto one_pass = [&](uint32_t varying) {
    const auto key = [&](size_t i) { return ~(scramble(i) & varying); };
    return takes_one_pass(rig.gpu(), sorter,
                          {HOTSORT_KEY_U32, Column::generate(4, 5 * kTile, key)});
  };
  EXPECT_TRUE(one_pass(0));
  EXPECT_TRUE(one_pass(0x00FF0000));
  EXPECT_FALSE(one_pass(0x00FF0100));
}

TEST(Radix, FoldsADigitThatFitsTheSpareBits) {
  const Rig rig(kHeldBackKeys.config);
  const ReadySorter sorter = rig.sorter("u64", "radix");
  const auto one_pass = [&](uint32_t high_bit, uint64_t tiles, uint64_t top_bytes) {
    const auto key = [&](size_t i) {
      return scramble(i) % tiles << 32 | (0x3E + i % top_bytes) << 24;
    };
    SortCase job{HOTSORT_KEY_U64, Column::generate(8, 5 * kTile, key)};
    job.flags = HOTSORT_SORT_BIT_RANGE;
    job.high_bit = high_bit;
    return takes_one_pass(rig.gpu(), sorter, job);
  };
  EXPECT_TRUE(one_pass(45, 32, 8));
  EXPECT_FALSE(one_pass(45, 32, 9));
  EXPECT_FALSE(one_pass(46, 32, 8));
  // The folded bits alone do not make the next digit vary.
  EXPECT_TRUE(one_pass(45, 1, 9));
}

}  // namespace
}  // namespace hotsort::test
