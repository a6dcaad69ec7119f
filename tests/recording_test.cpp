// What a record call accepts, refuses and records. Commands are counted and go nowhere, so
// addresses can be made up.
#include <gmock/gmock.h>

#include "tests/support/lavapipe.h"
#include "tools/harness/buffer.h"
#include "tools/harness/random.h"
#include "tools/harness/runtime_error.h"
#include "tools/operations/sort/case.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Tally {
  size_t commands = 0;
  size_t dispatches = 0;
  size_t barriers = 0;
  size_t pipelines = 0;
  size_t allocations = 0;
} tally;

VKAPI_ATTR VkResult VKAPI_CALL count_pipelines(VkDevice device, VkPipelineCache cache,
                                               uint32_t count,
                                               const VkComputePipelineCreateInfo* infos,
                                               const VkAllocationCallbacks* allocator,
                                               VkPipeline* made) {
  tally.pipelines += count;
  return vkCreateComputePipelines(device, cache, count, infos, allocator, made);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL counting_device_loader(VkDevice device,
                                                                const char* function) {
  const std::string_view name = function;
  if (name == "vkCreateComputePipelines")
    return reinterpret_cast<PFN_vkVoidFunction>(count_pipelines);
  if (name.starts_with("vkCmdDispatch")) return [] { ++tally.commands, ++tally.dispatches; };
  if (name == "vkCmdPipelineBarrier") return [] { ++tally.commands, ++tally.barriers; };
  if (name.starts_with("vkCmd")) return [] { ++tally.commands; };
  return vkGetDeviceProcAddr(device, function);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL counting_loader(VkInstance instance,
                                                         const char* function) {
  if (std::string_view(function) != "vkGetDeviceProcAddr")
    return vkGetInstanceProcAddr(instance, function);
  return reinterpret_cast<PFN_vkVoidFunction>(counting_device_loader);
}

class Recording : public testing::Test {
 protected:
  ReadySorter make(const std::string& type, uint32_t max_count = 0,
                   const std::string& algorithm = "auto") const {
    const auto bundle =
        std::make_shared<const std::string>(make_bundle({{test_config(config_)}, {type}}));
    return make_untested_sorter(rig_.gpu(), rig_.gpu().target_info(), bundle,
                                {ElementType::parse(type), format::Operation::kSort, algorithm,
                                 max_count, counting_loader});
  }

  // Pairs, out of place, with all the memory that they could want.
  static HotSortSort sound_sort(uint32_t count, uint64_t problem = 0) {
    auto sort = sized<HotSortSort>();
    sort.count = count;
    uint64_t address = (problem * 8 + 1) << 36;
    for (HotSortMemory* memory :
         {&sort.keys_in, &sort.keys_out, &sort.values_in, &sort.values_out, &sort.scratch}) {
      *memory = {VK_NULL_HANDLE, address += uint64_t{1} << 36, uint64_t{1} << 35};
    }
    return sort;
  }

  static std::string record(const ReadySorter& sorter, const std::vector<HotSortSort>& sorts) {
    tally = {};
    auto* nowhere = reinterpret_cast<VkCommandBuffer>(&tally);
    std::string error = error_of([&] {
      check_runtime(
          sorter.sorter.record(nowhere, sorts.data(), static_cast<uint32_t>(sorts.size())));
    });
    EXPECT_TRUE(error == "no error" || tally.commands == 0) << "It recorded, although: " << error;
    return error;
  }

  Rig rig_;
  std::string config_ = "generic/subgroup8";
};

TEST_F(Recording, RefusesBadRequestsAndRecordsNothing) {
  const ReadySorter sorter = make("u32+u32");
  const Buffer word(rig_.gpu(), 4);
  using Change = std::function<void(HotSortSort&)>;
  const std::vector<std::pair<Change, std::string>> cases = {
      {[](HotSortSort&) {}, "no error"},
      {[](HotSortSort& s) { s.keys_out = s.keys_in; }, "no error"},
      {[](HotSortSort& s) { s.keys_out.offset = s.keys_in.offset + 400'000; }, "no error"},
      {[](HotSortSort& s) { s.values_in = s.keys_in; }, "no error"},
      {[](HotSortSort& s) { s = {sizeof s}; }, "no error"},
      {[](HotSortSort& s) { s.size = 0; }, "HotSortSort::size is 0"},
      {[](HotSortSort& s) { s.flags = 1 << 20; }, "flags 0x100000 are unknown"},
      {[](HotSortSort& s) { s.key_type = HOTSORT_KEY_F64; },
       "f64, but the sorter was made for 32-bit"},
      {[](HotSortSort& s) { s.key_type = 99; }, "Key type 99"},
      {[](HotSortSort& s) { s.keys_in.bytes = 399'999; },
       "keys_in is too short: it has 399999 bytes, and needs 400000"},
      {[](HotSortSort& s) { s.values_out = {}; }, "values_out is missing"},
      {[](HotSortSort& s) { s.keys_out.bytes = VK_WHOLE_SIZE; }, "not VK_WHOLE_SIZE"},
      {[](HotSortSort& s) { s.keys_out.offset += 2; }, "not aligned to 4 bytes"},
      {[](HotSortSort& s) { s.keys_out.offset = s.keys_in.offset + 399'996; },
       "keys_out overlaps keys_in"},
      {[](HotSortSort& s) { s.values_out = s.keys_in; }, "values_out overlaps keys_in"},
      {[](HotSortSort& s) { s.values_in = s.keys_out; }, "values_in overlaps keys_out"},
      {[](HotSortSort& s) { s.scratch = s.values_in; }, "scratch overlaps values_in"},
      {[](HotSortSort& s) { s.scratch.bytes = 1000; }, "scratch is too short"},
      {[](HotSortSort& s) { s.scratch.offset += 8; }, "not aligned to 16 bytes"},
      {[](HotSortSort& s) {
         s.flags = HOTSORT_SORT_SLAB_ORDER, s.count = 99'999, s.keys_out.bytes = 399'996;
       },
       "keys_out is too short"},
      {[](HotSortSort& s) { s.flags = HOTSORT_SORT_BIT_RANGE, s.high_bit = 33; },
       "[0, 33) is not within the key's [0, 32)"},
      {[](HotSortSort& s) { s.flags = HOTSORT_SORT_BIT_RANGE, s.low_bit = 1; }, "[1, 0)"},
      {[](HotSortSort& s) { s.high_bit = 8; }, "without HOTSORT_SORT_BIT_RANGE"},
      {[](HotSortSort& s) { s.flags = HOTSORT_SORT_TIES_BY_VALUE, s.value_bits = 33; },
       "value_bits is 33"},
      {[](HotSortSort& s) { s.flags = HOTSORT_SORT_NO_KEY_OUTPUT; }, "Only an argsort"},
      {[](HotSortSort& s) { s.flags = HOTSORT_SORT_COUNT_ON_DEVICE; }, "device_count is missing"},
      {[&](HotSortSort& s) { s.device_count = word.whole(); },
       "without HOTSORT_SORT_COUNT_ON_DEVICE"},
      {[&](HotSortSort& s) {
         s.flags = HOTSORT_SORT_COUNT_ON_DEVICE, s.device_count = word.whole();
       },
       "no error"},
      {[](HotSortSort& s) { s.count = (1 << 30) - 1; }, "no error"},
      {[](HotSortSort& s) { s.count = 1 << 30; },
       "4294967296 bytes, but an array must be under 4 GiB"},
  };
  for (const auto& [change, sentence] : cases) {
    HotSortSort sort = sound_sort(100'000);
    change(sort);
    EXPECT_THAT(record(sorter, {sort}), HasSubstr(sentence));
  }
}

TEST_F(Recording, NamesTheGeneratorFlagOnlyForWhatTheBundleLacks) {
  const ReadySorter sorter = make("u64", 1000);
  HotSortSort sort = sound_sort(10);
  EXPECT_THAT(record(sorter, {sort}),
              HasSubstr("values_out needs a sorter with value_bytes 4 or 8"));
  sort.values_out = {};
  EXPECT_EQ(record(sorter, {sort}), "no error");
  sort.count = 1001;
  EXPECT_THAT(record(sorter, {sort}),
              HasSubstr("The count is 1001, but the sorter's max_count is 1000"));
  sort.count = 1 << 29;
  EXPECT_THAT(record(sorter, {sort}), HasSubstr("under 4 GiB"));
  sort.flags = HOTSORT_SORT_ARGSORT;
  EXPECT_THAT(record(sorter, {sort}),
              HasSubstr("HOTSORT_SORT_ARGSORT needs a sorter with value_bytes 4"));

  const auto refusal = [&](const SorterSpec& spec) {
    return error_of(
        [&] { make_untested_sorter(rig_.gpu(), rig_.gpu().target_info(), sorter.bundle, spec); });
  };
  EXPECT_THAT(refusal({ElementType::parse("f32+u64")}), HasSubstr("--types=f32+u64 --ops=sort"));
  EXPECT_THAT(refusal({ElementType::parse("u64"), format::Operation::kRunTable}),
              HasSubstr("--ops=runs"));
  EXPECT_THAT(refusal({ElementType::parse("u64"), format::Operation::kSort, "quick"}),
              AllOf(HasSubstr("no algorithm \"quick\""), HasSubstr("bitonic")));
}

// In 32 bits, 65,537 rows of 65,536 come to 65,536 elements, and 2^29 u64 keys to no bytes.
TEST_F(Recording, RefusesSizesThatWouldWrap) {
  EXPECT_THAT(record(make("u64", 1000), {{sizeof(HotSortSort), 0, 1 << 29}}),
              HasSubstr("4294967296 bytes, but an array must be under 4 GiB"));

  const auto refusal = [&](format::Operation operation, const auto& problem) {
    const auto bundle = std::make_shared<const std::string>(make_bundle(
        {{gen::load_config("generic/subgroup8")}, {"u32"}, {format::name_of(operation)}}));
    const ReadySorter sorter =
        make_untested_sorter(rig_.gpu(), rig_.gpu().target_info(), bundle,
                             {{}, operation, "auto", 65'536, counting_loader});
    tally = {};
    std::string error = error_of([&] {
      check_runtime(sorter.sorter.record(reinterpret_cast<VkCommandBuffer>(&tally), &problem));
    });
    EXPECT_EQ(tally.commands, 0);
    return error;
  };
  HotSortSort whole = sound_sort(65'536);
  whole.values_in = whole.values_out = {};
  EXPECT_THAT(refusal(format::Operation::kSegmentedSort,
                      HotSortSegmentedSort{sizeof(HotSortSegmentedSort), 0, &whole,
                                           HOTSORT_SEGMENTS_ROWS, 65'537, 65'536}),
              HasSubstr("65537 rows of 65536"));
  EXPECT_THAT(
      refusal(format::Operation::kTopK, HotSortTopK{sizeof(HotSortTopK), 0, 0, 1, 65'537, 65'536, 0,
                                                    0, whole.keys_in, whole.keys_out}),
      HasSubstr("under 4 GiB"));
}

TEST_F(Recording, NeedsTheBufferOfScratchOnlyForAnIndirectDispatch) {
  const auto outcome = [&](format::Operation operation, const auto& problem) {
    const auto bundle = std::make_shared<const std::string>(make_bundle(
        {{gen::load_config("generic/subgroup8")}, {"u32"}, {format::name_of(operation)}}));
    const ReadySorter sorter =
        make_untested_sorter(rig_.gpu(), rig_.gpu().target_info(), bundle,
                             {{}, operation, "auto", 65'536, counting_loader});
    return error_of([&] {
      check_runtime(sorter.sorter.record(reinterpret_cast<VkCommandBuffer>(&tally), &problem));
    });
  };
  HotSortSort whole = sound_sort(2 * 65'536);
  for (const uint32_t rows : {1, 2}) {
    HotSortTopK top_k{sizeof top_k,    0, 0, 60'000,        rows,
                      65'536,          0, 0, whole.keys_in, whole.keys_out,
                      whole.values_out};
    top_k.scratch = whole.scratch;
    EXPECT_EQ(outcome(format::Operation::kTopK, top_k), "no error");
  }
  whole.count = 65'536;
  whole.values_in = whole.values_out = {};
  HotSortSegmentedSort segmented{sizeof segmented, 0, &whole, HOTSORT_SEGMENTS_ROWS, 2, 32'768};
  EXPECT_EQ(outcome(format::Operation::kSegmentedSort, segmented), "no error");
  segmented = {sizeof segmented, 0, &whole, HOTSORT_SEGMENTS_BOUNDARIES, 1, 0, 0, whole.keys_in};
  EXPECT_EQ(outcome(format::Operation::kSegmentedSort, segmented), "no error");
  ++segmented.segment_count;  // Too many for grids from the host.
  EXPECT_THAT(outcome(format::Operation::kSegmentedSort, segmented),
              HasSubstr("scratch must name its buffer"));
}

TEST_F(Recording, ProblemsShareBarriersAndMustBeIndependent) {
  const ReadySorter sorter = make("u32+u32");
  ASSERT_EQ(record(sorter, {sound_sort(100'000)}), "no error");
  const Tally alone = tally;
  ASSERT_GT(alone.barriers, 0);

  std::vector<HotSortSort> sorts;
  sorts.reserve(50);
  for (uint64_t problem = 0; problem < 50; ++problem)
    sorts.push_back(sound_sort(100'000, problem * 7 % 50));
  sorts[9].keys_in = sorts[3].keys_in;
  ASSERT_EQ(record(sorter, sorts), "no error");
  EXPECT_EQ(tally.barriers, alone.barriers);
  EXPECT_EQ(tally.dispatches, 50 * alone.dispatches);

  sorts[40].scratch = sorts[2].scratch;
  EXPECT_EQ(record(sorter, sorts), "Problem 40: scratch overlaps scratch of problem 2.");
  // Only the part of the scratch that a problem needs counts as its own.
  sorts[40].scratch.offset += 1 << 30;
  EXPECT_EQ(record(sorter, sorts), "no error");
  sorts[49].keys_in.bytes = 4;
  EXPECT_THAT(record(sorter, sorts), HasSubstr("Problem 49: keys_in is too short"));
}

TEST_F(Recording, GivesTheRankSortOnlyToASortThatIsAlone) {
  config_ = R"({"extends": "generic/subgroup8", "rank": {"64": {"up_to": 20000}}})";
  const ReadySorter sorter = make("u32+u32");
  ASSERT_EQ(record(sorter, {sound_sort(20'000)}), "no error");
  EXPECT_EQ(tally.dispatches, 1);
  ASSERT_EQ(record(sorter, {sound_sort(20'000), sound_sort(20'000, 1)}), "no error");
  EXPECT_GT(tally.barriers, 0);
}

TEST_F(Recording, TakesTheStructsOfALaterHeader) {
  const ReadySorter sorter = make("u32+u32", 100);
  struct Later {
    HotSortSort sort;
    uint64_t novelty;
  } later[2] = {{sound_sort(10, 0), 0}, {sound_sort(10, 1), 0}};
  later[0].sort.size = later[1].sort.size = sizeof(Later);
  auto* nowhere = reinterpret_cast<VkCommandBuffer>(&tally);
  tally = {};
  EXPECT_EQ(sorter.sorter.record(nowhere, &later[0].sort, 2), HOTSORT_SUCCESS);
  EXPECT_EQ(tally.dispatches, 2);
  later[1].novelty = 1;
  EXPECT_THAT(error_of([&] { check_runtime(sorter.sorter.record(nowhere, &later[0].sort, 2)); }),
              HasSubstr("needs a newer runtime"));
}

TEST_F(Recording, ASmallSorterMakesFewPipelines) {
  make("u32", 100);
  const size_t few = std::exchange(tally.pipelines, 0);
  make("u32");
  EXPECT_LE(few, 5);
  EXPECT_GT(tally.pipelines, few + 2);
}

TEST_F(Recording, NeedsNeitherTheBundleNorTheHeap) {
  VkAllocationCallbacks allocator{};
  allocator.pfnAllocation = [](void*, size_t bytes, size_t alignment, VkSystemAllocationScope) {
    ++tally.allocations;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
  };
  allocator.pfnReallocation = [](void*, void* old, size_t bytes, size_t, VkSystemAllocationScope) {
    return realloc(old, bytes);
  };
  allocator.pfnFree = [](void*, void* memory) { free(memory); };

  // At an odd address, and overwritten afterwards.
  std::string bundle = "?" + make_bundle({{gen::load_config("generic/subgroup8")}, {"u32+u32"}});
  HotSortTargetInfo target = rig_.gpu().target_info();
  target.get_instance_proc_addr = counting_loader;
  target.bundle = &bundle[1];
  target.bundle_bytes = bundle.size() - 1;
  target.value_bytes = 4;
  ReadySorter sorter{};
  check_runtime(sorter.sorter.create({sizeof(HotSortSorterInfo), 100'000, &target,
                                      rig_.gpu().device(), VK_NULL_HANDLE, &allocator}));
  EXPECT_GT(tally.allocations, 0);
  std::fill(bundle.begin(), bundle.end(), '\xFF');

  EXPECT_EQ(record(sorter, {sound_sort(100'000, 0), sound_sort(5, 1)}), "no error");
  EXPECT_GT(tally.dispatches, 2);
  EXPECT_EQ(tally.allocations, 0);
}

// Vulkan 1.1 with nothing on but device addresses, and then with subgroup size control too.
TEST(PlainDevice, Sorts32BitKeysWithoutInt64) {
  const auto bundle = std::make_shared<const std::string>(
      make_bundle({{test_config(R"({"extends": "generic/subgroup8", "device": {"int64": true}})"),
                    gen::load_config("generic/portable")},
                   {"u32"},
                   {"sort"},
                   {"bitonic"}}));
  constexpr uint32_t kAddresses = HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS;
  for (const auto& [features, config] :
       {std::pair{kAddresses, "generic/portable"},
        {~uint32_t{HOTSORT_FEATURE_SHADER_INT64}, "generic/subgroup8"}}) {
    const Gpu gpu(validated_instance(8, VK_API_VERSION_1_1), {{}, false, features});
    const ReadySorter sorter = make_untested_sorter(gpu, gpu.target_info(), bundle, {});
    EXPECT_STREQ(sorter.target.config_name, config);
    EXPECT_TRUE(passes_self_test(gpu, sorter));
    check_sorts(gpu, sorter, {{HOTSORT_KEY_U32, Column::generate(4, 5000, scramble)}});
  }
}

}  // namespace
}  // namespace hotsort::test
