// Top-k's kernels on lavapipe, against the CPU reference.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tools/harness/random.h"
#include "tools/operations/top_k/batches.h"
#include "tools/operations/top_k/scores.h"

namespace hotsort::test {
namespace {

using format::Operation;
using testing::HasSubstr;

// The sorts of the winners have tests of their own, and small shapes compile quickly.
std::string small_sorts() {
  const std::string tile = R"({"invocations": 32, "rows": 8})";
  const std::string radix =
      concat(R"({"one_tile": [)", tile, R"(], "tiles": [)", tile, R"(], "survey": )", tile, "}");
  const std::string segmented =
      concat(R"({"blocks": [{"rows": 4, "slabs": 4}], "count": )", tile, "}");
  return concat(R"("radix": {"32+32": )", radix, R"(, "64+32": )", radix,
                R"(}, "segmented": {"64": )", segmented, R"(, "96": )", segmented, "}");
}

// Small lists and low limits, so that short rows reach several levels, full lists, chunks and
// samples.
std::string tiny(const std::string& base, const std::string& device = "",
                 const std::string& compaction = "") {
  const std::string key = R"({
    "short_rows": {"rows": 4}, "direct_length": 100, "top_level_keys": 16, "stream_invocations": 64,
    "select": [{"invocations": 64, "capacity": 96, "quads": 2, "digit_bits": 5}],
    "long_listed_up_to": 80, "unsorted_listed_up_to": 40,
    "teams": {"invocations": 32, "quads": 3, "keys_per_winner": 4, "wider": [{"invocations": 64, "quads": 2}]},
    "compaction": {"narrow": {"invocations": 32, "quads": 1}, "whole_up_to": 500)" +
                          compaction + "}}";
  return concat(R"({"extends": "generic/)", base, R"(", "device": {"multiprocessors": 2)",
                device.empty() ? "" : ", ", device, "}, ", small_sorts(), R"(, "top_k": {"32": )",
                key, R"(, "64": )", key, "}}");
}

struct Variant {
  std::string name, config, type;
  Operation operation = Operation::kTopK;
  uint32_t max_count = 30'000;
};

class TopKSuite : public testing::TestWithParam<Variant> {};

TEST_P(TopKSuite, MatchesTheReference) {
  const Rig rig(GetParam().config);
  rig.check(rig.sorter(GetParam().type, GetParam().operation), GetParam().max_count, 40);
}

INSTANTIATE_TEST_SUITE_P(
    Configs, TopKSuite,
    testing::Values(Variant{"Lanes4", tiny("subgroup4"), "f32"},
                    Variant{"Lanes8Halves", tiny("subgroup8"), "f16"},
                    Variant{"NumpyOrder", tiny("subgroup8"), "f32/numpy"},
                    Variant{"PortableWide", "generic/portable", "f64", Operation::kTopK, 20'000},
                    Variant{"Images", tiny("subgroup8"), "f32", Operation::kTopKImages},
                    Variant{"HalfImages", tiny("subgroup8"), "f16", Operation::kTopKImages}),
    [](const auto& info) { return info.param.name; });

// These share no kernel with another test.
INSTANTIATE_TEST_SUITE_P(
    Slow, TopKSuite,
    testing::Values(Variant{"Lanes16Wide", tiny("subgroup16", R"("int64": true)"), "f64"},
                    Variant{"NumpyWide", tiny("subgroup8"), "f64/numpy"},
                    Variant{"NumpyHalves", tiny("subgroup8"), "f16/numpy"},
                    Variant{"NumpyImages", tiny("subgroup8"), "f32/numpy", Operation::kTopKImages},
                    Variant{"Emulated32", tiny("portable", R"("lanes": 32)"), "f32",
                            Operation::kTopK, 10'000}),
    [](const auto& info) { return info.param.name; });

TopKCase job_of(const char* scores, uint32_t rows, uint32_t length, uint32_t k,
                uint32_t type = HOTSORT_KEY_F32) {
  return scored_case(type, find_scores(scores), rows, length, k);
}

uint64_t bits_of(float score) { return std::bit_cast<uint32_t>(score); }

Column words(const std::vector<uint64_t>& elements) { return {4, elements}; }

// Lists as large as a discrete GPU's, and several workgroup shapes. The cases share one test
// because they share its pipelines.
class TopKHardCases : public testing::Test {
 protected:
  void check(const TopKCase& job) {
    EXPECT_NO_THROW(check_cases<TopKCase>(rig_.gpu(), sorter_, {job}));
  }
  TopKResult run(const TopKCase& job) { return TopKRun(rig_.gpu(), sorter_, {job}).run()[0]; }

  void full_lists() {
    check(job_of("narrow", 33, 5000, 2048));
    for (const uint32_t k : {7, 2048}) check(job_of("ascending", 2, 100'000, k));
    TopKCase spaced = job_of("equal", 1, 40'000, 9);
    for (size_t i = 0; i < 9; ++i) spaced.keys.set(5 + 128 * i, bits_of(2));
    EXPECT_EQ(run(spaced).indices, words({5, 133, 261, 389, 517, 645, 773, 901, 1029}));
  }

  void masked_rows() {
    TopKCase job{HOTSORT_KEY_F32,
                 Column::generate(4, 33, [](size_t) { return bits_of(-INFINITY); }), 1, 33, 8};
    for (const size_t i : {17, 32}) job.keys.set(i, 0);
    EXPECT_EQ(run(job).indices, words({17, 32, 0, 1, 2, 3, 4, 5}));
    // These map to all ones, like the padding.
    for (const auto& [nan, flags] :
         {std::pair{0xFF800001, 1U}, {0x7FC00000, 0U}, {0xFF800000, 0U}}) {
      for (const uint32_t length : {33, 700, 50'001}) {
        const uint64_t key = nan;
        job = {HOTSORT_KEY_F32,
               Column::generate(4, length, [&](size_t) { return key; }),
               1,
               length,
               8,
               flags};
        EXPECT_EQ(run(job).indices, words({0, 1, 2, 3, 4, 5, 6, 7})) << nan << " " << length;
      }
    }
  }

  void order_of_floats() {
    const std::vector<uint64_t> keys = {0x80000000, 0x7FC00000, 0x00000000, 0xFF800000,
                                        0x7F800000, 0xFFC00000, 0x00000001, 0x00000000};
    TopKCase job{HOTSORT_KEY_F32, words(keys), 1, 8, 8};
    EXPECT_EQ(run(job).indices, words({5, 1, 4, 6, 2, 7, 0, 3}));
    job.flags = HOTSORT_TOP_K_SMALLEST;
    EXPECT_EQ(run(job).indices, words({3, 0, 2, 7, 6, 4, 1, 5}));
    for (const uint32_t length : {32, 33, 128, 129, 2049}) {
      const auto key = [&](size_t i) { return keys[scramble(i) % keys.size()]; };
      check({HOTSORT_KEY_F32, Column::generate(4, length, key), 1, length, length});
    }
  }

  void rows_shorter_than_k() {
    TopKCase job = job_of("descending", 4, 8, 8);
    job.lengths = words({0, 1, 7, 8});
    const TopKResult result = run(job);
    for (size_t slot = 0; slot < 32; ++slot) {
      const bool spare = slot % 8 >= (*job.lengths)[slot / 8];
      EXPECT_EQ(result.indices[slot], spare ? UINT32_MAX : slot % 8);
      EXPECT_EQ(result.keys[slot], spare ? 0 : job.keys[slot]);
    }
    job.k = 0;
    check(job);
    check(job_of("normal", 2, 3, 1'000'001));
    check(job_of("normal", 2, 0, 5));
  }

  void begins_and_ends() {
    TopKCase job = job_of("ascending", 6, 8, 3);
    job.begins = words({0, 6, 5, 6, 9, UINT32_MAX});
    job.lengths = words({8, 9, 5, 2, UINT32_MAX, 8});
    constexpr uint64_t kNone = UINT32_MAX;
    const auto then_empty_rows = [&](std::vector<uint64_t> indices) {
      indices.resize(18, kNone);
      return words(indices);
    };
    EXPECT_EQ(run(job).indices, then_empty_rows({7, 6, 5, 7, 6}));
    job.flags = HOTSORT_TOP_K_UNSORTED;
    EXPECT_EQ(run(job).indices, then_empty_rows({5, 6, 7, 6, 7}));
  }

  void stale_scratch() {
    const std::vector<TopKCase> jobs = {job_of("tied", 3, 60'000, 50),
                                        job_of("tied", 2, 40'000, 5000)};
    TopKRun replayed(rig_.gpu(), sorter_, jobs);
    for (int turn = 0; turn < 3; ++turn) {
      const std::vector<TopKResult> results = replayed.run();
      for (size_t i = 0; i < 2; ++i) expect_same(results[i], reference_top_k(jobs[i]));
    }
  }

  Rig rig_{concat(R"({"extends": "generic/subgroup8", "device": {"max_invocations": 256,
    "shared_bytes": 32768}, )",
                  small_sorts(), "}")};
  ReadySorter sorter_ = rig_.sorter("f32", Operation::kTopK);
};

TEST_F(TopKHardCases, AreExact) {
  full_lists();
  masked_rows();
  order_of_floats();
  rows_shorter_than_k();
  begins_and_ends();
  stale_scratch();
  for (const uint32_t k : {1023, 1024, 1025, 2051}) check(job_of("normal", 1, 524'299, k));
  check(job_of("normal", 70'000, 8, 2));
  // A workgroup for each row is more than one axis of a grid takes.
  TopKCase many = job_of("normal", 66'000, 65, 2);
  many.lengths =
      Column::generate(4, many.row_count, [](size_t row) { return row % 1000 == 0 ? 65 : 0; });
  check(many);
  // The fixture begins rows one element into the buffer.
  check(job_of("normal", 3, 1001, 5));
  // lavapipe cuts long loops short.
  check(job_of("ascending", 1, 20'000'000, 2048));
  check(job_of("tied", 1, 300'000, 300'000));
}

// As templates/top_k/keep_likely.comp has it, for a row of whole stretches.
uint32_t sampled_index(uint32_t number, uint32_t stretch) {
  uint32_t bits = number + 1;
  bits = (bits ^ bits >> 16) * 0x21F0AAAD;
  bits = (bits ^ bits >> 15) * 0x735A2D97;
  return number * stretch + (bits >> 20) * stretch / 4096;
}

// Only the strict device shows a race, and it runs chunks in odd orders.
TEST(TopKCompaction, IsExactWhateverTheSampleShows) {
  const Rig rig(tiny("subgroup8", "", R"(, "wide": {"invocations": 64, "quads": 3})"),
                Rig::kStrictDevice);
  const ReadySorter sorter = rig.sorter("f32", Operation::kTopK);
  constexpr uint32_t kLength = 4096, kSamples = 128, kWholeRows = 5;
  const auto check = [&](TopKCase job) {
    job.flags = HOTSORT_TOP_K_UNSORTED;
    EXPECT_NO_THROW(check_cases<TopKCase>(rig.gpu(), sorter, {job}));
  };
  // The sample holds only the best keys, so too few are kept; or only the worst, so too many. The
  // larger k of one row takes a workgroup for each chunk.
  for (const float sampled : {100.0F, -100.0F}) {
    for (const auto& [rows, k] : {std::pair{1U, 200U}, {1U, 500U}, {kWholeRows, 300U}}) {
      TopKCase job = job_of("normal", rows, kLength, k);
      for (uint32_t number = 0; number < kSamples; ++number)
        job.keys.set(sampled_index(number, kLength / kSamples), bits_of(sampled) + number);
      check(job);
    }
  }
  // These map to zero, below which a bound cannot go to leave ties out.
  check({HOTSORT_KEY_F32, Column::generate(4, kLength, [](size_t) { return 0xFF800001; }), 1,
         kLength, 200});
  // Some chunks have room for what they would keep, and others do not.
  Random random(1);
  for (const Scores& scores : all_scores()) {
    for (const uint32_t k : {41 + random.below(100), 400 + random.below(200), kLength + 9}) {
      TopKCase job = scored_case(HOTSORT_KEY_F32, scores, random.one_in(3) ? kWholeRows : 2,
                                 kLength + 1, k, random.bits());
      job.begins = Column::generate(4, job.row_count,
                                    [&](size_t row) { return row % 2 * random.below(kLength); });
      check(job);
    }
  }
}

TEST(TopKTeams, AreExactWhenTheFirstBoundAdmitsTooMany) {
  const Rig rig(tiny("subgroup8"), Rig::kStrictDevice);
  const ReadySorter sorter = rig.sorter("f32", Operation::kTopK);
  Random random(2);
  std::vector<TopKCase> jobs;
  // Teams of 32, 16, 10 and 4. The first k - 1 of a team hold only winners, of which the last are
  // best.
  for (const auto& [team, k] : {std::pair{32U, 16U}, {16U, 7U}, {10U, 4U}, {4U, 2U}}) {
    const uint32_t length = team * 12 - 1;
    TopKCase crowded = job_of("normal", 21, length, k);
    for (uint32_t i = 0; i < crowded.keys.size(); ++i) {
      if (i % length / 4 % team + 1 < k) crowded.keys.set(i, bits_of(100) + i);
    }
    jobs.push_back(crowded);
    for (const char* scores : {"equal", "few-left", "tied"})
      jobs.push_back(job_of(scores, 1 + random.below(20), length, k));
  }
  for (TopKCase& job : jobs) job.flags = random.one_in(2) ? HOTSORT_TOP_K_UNSORTED : 0;
  EXPECT_NO_THROW(check_cases(rig.gpu(), sorter, jobs));
}

// In each workgroup, some teams' lists are long and others' are not.
TEST(TopKTeams, ThinLongListsExactly) {
  const Rig rig(concat(R"({"extends": "generic/subgroup8", "device": {"multiprocessors": 1}, )",
                       small_sorts(),
                       R"(, "top_k": {"32": {"teams": {"invocations": 128, "quads": 2}}}})"));
  const ReadySorter sorter = rig.sorter("f32", Operation::kTopK);
  std::vector<TopKCase> jobs;
  for (const uint32_t length : {333, 500, 1023}) {
    for (const uint32_t k : {1, 5, 20}) {
      for (const char* scores : {"equal", "few-left", "tied"})
        jobs.push_back(job_of(scores, 5, length, k));
      // As interleaved channels: only a quarter of the groups hold good keys.
      TopKCase striped = job_of("normal", 6, length, k);
      for (uint32_t i = 0; i < striped.keys.size(); ++i) {
        if (i / length % 2 == 0 && i % length % 16 < 4)
          striped.keys.set(i, bits_of(100) + scramble(i) % 5000);
      }
      jobs.push_back(striped);
    }
  }
  EXPECT_NO_THROW(check_cases(rig.gpu(), sorter, jobs));
}

TEST(TopKInNumpyOrder, TiesZerosAndNansAndKeepsTheirBits) {
  const Rig rig(tiny("subgroup8"));
  const ReadySorter sorter = rig.sorter("f32/numpy", Operation::kTopK);
  const std::vector<uint64_t> keys = {0x80000000, 0x7FC00000, 0x00000000, 0xFF800001,
                                      0x7F800001, 0x80000001, 0x00000001, 0xFFFFFFFF};
  TopKCase job{HOTSORT_KEY_F32, words(keys), 1, 8, 8};
  EXPECT_EQ(TopKRun(rig.gpu(), sorter, {job}).run()[0].indices, words({1, 3, 4, 7, 6, 0, 2, 5}));

  // On each path, the kth key is among the zeros or among the NaNs, in both directions.
  Random random(3);
  for (const auto& [length, k] :
       {std::pair{30U, 20U}, {300U, 9U}, {9000U, 30U}, {3000U, 120U}, {3000U, 900U}}) {
    for (const std::vector<size_t>& drawn : {std::vector<size_t>{0, 2}, {1, 3, 4, 7}}) {
      const auto key = [&](size_t) { return keys[drawn[random.below(drawn.size())]]; };
      job = {HOTSORT_KEY_F32, Column::generate(4, length, key), 1, length, k};
      job.options = HOTSORT_SORTER_NUMPY_ORDER;
      job.begins = words({random.below(5)});
      for (const uint32_t direction : {0U, 0U + HOTSORT_TOP_K_SMALLEST}) {
        job.flags = direction | (random.one_in(2) ? HOTSORT_TOP_K_UNSORTED : 0);
        EXPECT_NO_THROW(check_cases<TopKCase>(rig.gpu(), sorter, {job}));
      }
    }
  }
}

TEST(TopKHalves, NeedOnlyTheirOwnAlignment) {
  const Rig rig(tiny("subgroup8"));
  const ReadySorter sorter = rig.sorter("f16", Operation::kTopK);
  std::vector<TopKCase> jobs = {job_of("normal", 3, 1001, 5, HOTSORT_KEY_F16),
                                job_of("normal", 3, 1001, 5, HOTSORT_KEY_BF16)};
  for (const uint32_t skipped : {0, 1}) {
    for (TopKCase& job : jobs) job.skipped_keys = skipped;
    EXPECT_NO_THROW(check_cases(rig.gpu(), sorter, jobs));
  }

  // 0x7D00 is a NaN as f16 and a number as bf16; 0xFD00 likewise, with its sign set.
  TopKCase job{
      HOTSORT_KEY_F16, {2, std::vector<uint64_t>{0x7C00, 0xFD00, 0x7D00, 0x3C00}}, 1, 4, 4};
  EXPECT_EQ(TopKRun(rig.gpu(), sorter, {job}).run()[0].indices, words({1, 2, 0, 3}));
  job.key_type = HOTSORT_KEY_BF16;
  EXPECT_EQ(TopKRun(rig.gpu(), sorter, {job}).run()[0].indices, words({2, 0, 3, 1}));
}

TEST(TopKInBatches, GivesWhatOneCallWould) {
  const Rig rig(tiny("subgroup8"));
  const ReadySorter sorter = rig.sorter("f16", Operation::kTopK);
  Random random(1);
  struct Shape {
    uint32_t rows, length, k;
  };
  // Rows in batches; then rows in slices, of which the first few or all hold winners.
  for (const Shape shape : {Shape{61, 50, 7}, {77, 9, 12}, {2, 1000, 450}, {3, 900, 1000}}) {
    for (const uint32_t flags : {0U, 0U + HOTSORT_TOP_K_UNSORTED, 0U + HOTSORT_TOP_K_SMALLEST}) {
      const uint32_t width = 1 + random.below(2);
      const NpyArray file{width == 1 ? 'i' : 'f',
                          {},
                          Column::generate(width, size_t{shape.rows} * shape.length,
                                           [&](size_t) { return random.bits(); })};
      const FileKeys keys("file", file, false);
      TopKCase job{keys.type().id, keys.widen(file.elements), shape.rows, shape.length, shape.k,
                   flags};
      if (flags != 0) {
        job.begins = Column::generate(4, shape.rows, [&](size_t) { return random.below(20); });
        job.lengths =
            Column::generate(4, shape.rows, [&](size_t row) { return shape.length - row % 9; });
      }
      TopKResult wanted = reference_top_k(job), got{{width, ""}, {4, ""}};
      wanted.keys = keys.narrow(std::move(wanted.keys));
      job.keys = file.elements;
      size_t pieces = 0;
      TopKBatches(rig.gpu(), sorter, keys, job).run(6000, [&](const TopKResult& piece) {
        got.keys.bytes += piece.keys.bytes;
        got.indices.bytes += piece.indices.bytes;
        ++pieces;
      });
      EXPECT_GT(pieces, 1U);
      EXPECT_NO_THROW(expect_same(got, wanted)) << job.describe();
    }
  }
}

TEST(TopKRequests, AreRefusedWithTheirCause) {
  const Rig rig(tiny("subgroup8"));
  const ReadySorter buffers = rig.sorter("f32", Operation::kTopK);
  const ReadySorter images = rig.sorter("f32", Operation::kTopKImages);
  const auto refusal = [&](const ReadySorter& sorter, const HotSortTopK& request) {
    return error_of([&] {
      rig.gpu().run([&](VkCommandBuffer commands) {
        check_runtime(&sorter == &images ? sorter.sorter.record_images(commands, &request)
                                         : sorter.sorter.record(commands, &request));
      });
    });
  };
  const auto request = [](uint32_t rows, uint32_t length, uint32_t k, uint32_t flags = 0,
                          uint32_t stride = 0, uint32_t type = 0) {
    return TopKCase{type, {}, rows, length, k, flags, stride}.request();
  };
  EXPECT_THAT(refusal(buffers, request(65'537, 65'536, 1)), HasSubstr("keys_in would have"));
  EXPECT_THAT(refusal(buffers, request(1U << 31, 1U << 31, 0)), HasSubstr("under 4 GiB"));
  EXPECT_THAT(refusal(buffers, request(4, 1, 1 << 28)), HasSubstr("keys_out would have"));
  EXPECT_THAT(refusal(buffers, request(1 << 15, 1 << 15, 1, 0, 7)),
              HasSubstr("Though they overlap"));
  EXPECT_THAT(refusal(buffers, request(2, 8, 1, 64)), HasSubstr("flags 0x40 are unknown"));
  EXPECT_THAT(refusal(buffers, request(2, 8, 1)), HasSubstr("keys_in is missing"));
  EXPECT_THAT(refusal(buffers, request(2, 8, 1, 0, 0, HOTSORT_KEY_F16)), HasSubstr("32-bit keys"));
  HotSortTopK from_the_future = request(2, 8, 1);
  from_the_future.reserved = 1;
  EXPECT_THAT(refusal(buffers, from_the_future), HasSubstr("HotSortTopK::reserved is 1"));
  HotSortTopK unflagged = request(2, 8, 1);
  unflagged.row_lengths.bytes = 8;
  EXPECT_THAT(refusal(buffers, unflagged), HasSubstr("without HOTSORT_TOP_K_LENGTHS_ON_DEVICE"));
  unflagged = request(2, 8, 1);
  unflagged.row_begins.bytes = 8;
  EXPECT_THAT(refusal(buffers, unflagged), HasSubstr("without HOTSORT_TOP_K_BEGINS_ON_DEVICE"));
  EXPECT_THAT(refusal(buffers, request(2, 8, 1, HOTSORT_TOP_K_BEGINS_ON_DEVICE)),
              HasSubstr("row_begins is missing"));
  EXPECT_EQ(refusal(buffers, request(0, 8, 1)), "no error");

  const uint32_t most = rig.gpu().abilities().image_texels;
  EXPECT_THAT(refusal(images, request(1, 4 * most + 1, 1)),
              HasSubstr("The input image would have"));
  EXPECT_THAT(refusal(images, request(most + 1, 1, 1)), HasSubstr("maxImageDimension2D"));
  EXPECT_THAT(refusal(images, request(1, 1, 4 * most + 1)),
              HasSubstr("The output image would have"));
  EXPECT_THAT(refusal(images, request(most, 4 * most, 1)), HasSubstr("under 4 GiB"));
  EXPECT_THAT(refusal(images, request(1, 8, 1, 0, 0, HOTSORT_KEY_I32)), HasSubstr("not i32"));
  EXPECT_THAT(refusal(images, request(1, 8, 1)), HasSubstr("images is null"));
  EXPECT_EQ(buffers.sorter.top_k_set_layout(), VK_NULL_HANDLE);
}

}  // namespace
}  // namespace hotsort::test
