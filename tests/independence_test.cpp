// The problems of one call, in any order, must not write what another uses.
#include <gmock/gmock.h>

#include <random>

#include "gen/plan/encode.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/mock_vulkan.h"

namespace hotsort::test {
namespace {

using format::Input;

constexpr uint64_t kCellBytes = 256;
constexpr uint32_t kMostWithoutScratch = 16;

struct Range {
  const char* name;
  uint64_t begin, end;
  bool written;
};

// A sort of keys. Above kMostWithoutScratch of them, it takes their size in scratch.
std::vector<Range> ranges_of(const HotSortSort& sort) {
  const auto range = [&](const char* name, const HotSortMemory& memory, bool written) {
    return Range{name, memory.offset, memory.offset + sort.count * uint64_t{4}, written};
  };
  if (sort.count == 0) return {};
  std::vector<Range> ranges = {range("keys_in", sort.keys_in, false),
                               range("keys_out", sort.keys_out, true)};
  if (sort.count > kMostWithoutScratch) ranges.push_back(range("scratch", sort.scratch, true));
  return ranges;
}

// The plain way: every pair. Each sentence that would be a true refusal.
std::set<std::string> all_collisions(const std::vector<HotSortSort>& sorts) {
  std::vector<std::pair<size_t, Range>> all;
  for (size_t problem = 0; problem < sorts.size(); ++problem) {
    for (const Range& range : ranges_of(sorts[problem])) all.emplace_back(problem, range);
  }
  std::set<std::string> sentences;
  for (const auto& [later, a] : all) {
    for (const auto& [earlier, b] : all) {
      if (earlier >= later) break;
      if (!(a.written || b.written) || a.end <= b.begin || b.end <= a.begin) continue;
      sentences.insert(concat("Problem ", later, ": ", a.name, " overlaps ", b.name, " of problem ",
                              earlier, "."));
    }
  }
  return sentences;
}

class Independence : public testing::Test {
 protected:
  void SetUp() override {
    gen::PlanBuilder plan(format::Operation::kSort, "auto", UINT32_MAX);
    for (const Input array : {Input::kKeysIn, Input::kKeysOut, Input::kScratch})
      plan.input(array, UINT64_MAX);
    plan.set_scratch_bytes((plan.count() > kMostWithoutScratch) * plan.count() * 4);
    gen::BundleWriter writer;
    writer.add_target(
        gen::load_config("generic/portable"), {}, {},
        {gen::encode_plan({format::Operation::kSelfTest, "", 0}, {}), gen::encode_plan(plan, {})});
    const std::string bundle = writer.bytes();
    const HotSortTargetInfo target = vulkan_.target_info(bundle);
    ASSERT_EQ(sorter_.create(vulkan_.sorter_info(target)), HOTSORT_SUCCESS);
  }

  // Each array in a cell of its own, in one buffer. All offer more memory than they use.
  static std::vector<HotSortSort> sorts_in_order(size_t problems, uint32_t count) {
    std::vector<HotSortSort> sorts(problems, {sizeof(HotSortSort), 0, count});
    for (uint64_t cell = 0; HotSortSort & sort : sorts) {
      for (HotSortMemory* memory : {&sort.keys_in, &sort.keys_out, &sort.scratch})
        *memory = {std::bit_cast<VkBuffer>(uint64_t{1} << 32), cell++ * kCellBytes, 1 << 30};
    }
    return sorts;
  }

  HotSortResult record(const std::vector<HotSortSort>& sorts) {
    vulkan_.messages.clear();
    vulkan_.addresses_asked = 0;
    return sorter_.record(vulkan_.commands(), sorts.data(), static_cast<uint32_t>(sorts.size()));
  }

  MockVulkan vulkan_;
  Sorter sorter_;
  std::mt19937_64 random_{1};
};

TEST_F(Independence, IsJudgedAsByComparingEveryPair) {
  const auto below = [&](uint64_t end) { return random_() % end; };
  constexpr int kCases = 600;
  int refused = 0;
  for (int index = 0; index < kCases; ++index) {
    // The large ones take the runtime several passes.
    std::vector<HotSortSort> sorts = sorts_in_order(2 + below(index % 15 == 0 ? 800 : 8), 0);
    for (HotSortSort& sort : sorts) {
      sort.count = static_cast<uint32_t>(below(5) * 16);
      if (below(3) == 0) sort.keys_out = sort.keys_in;
      if (sort.count <= kMostWithoutScratch && below(2) == 0) sort.scratch.offset = 0;
    }
    if (below(4) > 0) std::shuffle(sorts.begin(), sorts.end(), random_);
    // Some arrays move onto another problem's, or beside it.
    for (uint64_t moves = below(4); moves > 0; --moves) {
      constexpr HotSortMemory HotSortSort::* kArrays[] = {
          &HotSortSort::keys_in, &HotSortSort::keys_out, &HotSortSort::scratch};
      HotSortSort& sort = sorts[below(sorts.size())];
      const HotSortSort before = sort;
      (sort.*kArrays[below(3)]).offset =
          (sorts[below(sorts.size())].*kArrays[below(3)]).offset + below(2) * below(16) * 16;
      if (record({sort}) != HOTSORT_SUCCESS) sort = before;
    }
    const std::set<std::string> collisions = all_collisions(sorts);
    ASSERT_EQ(record(sorts) == HOTSORT_SUCCESS, collisions.empty()) << "case " << index;
    ASSERT_THAT(vulkan_.messages, testing::IsSubsetOf(collisions)) << "case " << index;
    refused += !collisions.empty();
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(kCases / 5), testing::Lt(kCases * 4 / 5)));
}

// Whichever two arrays a pass of the runtime ends between.
TEST_F(Independence, SeesAnOverlapAtEveryPlace) {
  std::vector<HotSortSort> sorts = sorts_in_order(400, kCellBytes / 4);
  std::reverse(sorts.begin(), sorts.end());
  ASSERT_EQ(record(sorts), HOTSORT_SUCCESS);
  for (size_t index = 1; index < sorts.size(); ++index) {
    sorts[index].scratch.offset += 16;
    EXPECT_EQ(record(sorts), HOTSORT_ERROR_INVALID_ARGUMENT);
    EXPECT_THAT(vulkan_.messages,
                testing::ElementsAre(concat(
                    "Problem ", index, ": scratch overlaps keys_in of problem ", index - 1, ".")));
    sorts[index].scratch.offset -= 16;
  }
}

// Comparing every pair would look each array up 5,000 times.
TEST_F(Independence, TakesFewLooksAtEachOfManyProblemsInNoOrder) {
  std::vector<HotSortSort> sorts = sorts_in_order(10'000, 32);
  const size_t arrays = sorts.size() * 3;
  ASSERT_EQ(record(sorts), HOTSORT_SUCCESS);
  EXPECT_LE(vulkan_.addresses_asked, arrays * 2);
  std::shuffle(sorts.begin(), sorts.end(), random_);
  ASSERT_EQ(record(sorts), HOTSORT_SUCCESS);
  EXPECT_LE(vulkan_.addresses_asked, arrays * 40);
}

}  // namespace
}  // namespace hotsort::test
