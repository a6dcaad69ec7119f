// Every address that a kernel is given can be loaded from, also where its plan gives it none. The
// plans are those of release 1.0, which push zero for what a request leaves out. The strict device
// holds today's bundles to the same rule.
#include <gmock/gmock.h>

#include <fstream>

#include "gen/compile/reflect.h"
#include "tests/support/lavapipe.h"
#include "tests/support/mock_vulkan.h"

namespace hotsort::test {
namespace {

constexpr uint32_t kCounts[] = {0, 1, 20, 300, 5000, 200'000};

class Addresses : public testing::Test {
 protected:
  void SetUp() override {
    std::ifstream file(SOURCE_FOLDER "/tests/release/1.0/bundle.hsb", std::ios::binary);
    const std::string bundle(std::istreambuf_iterator<char>(file), {});
    HotSortTargetInfo target = vulkan_.target_info(bundle);
    target.key_type = HOTSORT_KEY_F32;
    target.value_bytes = 4;
    target.operations = HOTSORT_OPERATION_JOBS * 2 - 1;
    ASSERT_EQ(sorter_.create(vulkan_.sorter_info(target)), HOTSORT_SUCCESS);
    vulkan_.on_dispatch = [this] { check_pushed(); };
  }

  void TearDown() override {
    EXPECT_THAT(vulkan_.messages, testing::IsEmpty());
    EXPECT_GT(checked_, 0);
  }

  // Of exactly that size. A mock buffer's handle is its address.
  HotSortMemory memory(uint64_t bytes) {
    if (bytes == 0) return {};
    const uint64_t address = (sizes_.size() + 1) << 36;
    sizes_[address] = bytes;
    return {std::bit_cast<VkBuffer>(address), 0, bytes};
  }

  // Gives `problem` its scratch, and records it alone and then in a batch, whose plans the runtime
  // evaluates again.
  template <class Make, class Size, class Record>
  void record(Make make, Size scratch_bytes, Record record) {
    for (const uint32_t count : {1, 2}) {
      decltype(make(0)) problems[2] = {make(0), make(1)};
      for (auto& problem : problems) {
        VkDeviceSize bytes = 0;
        scratch_bytes(sorter_.get(), &problem, &bytes);
        scratch_of(problem) = memory(bytes);
      }
      record(sorter_.get(), vulkan_.commands(), count, problems);
    }
  }

  HotSortSort sort(uint32_t count, uint32_t flags, bool in_place) {
    HotSortSort sort{sizeof sort, flags, count};
    sort.keys_in = memory(count * 4);
    if (!(flags & HOTSORT_SORT_NO_KEY_OUTPUT))
      sort.keys_out = in_place ? sort.keys_in : memory(count * 4);
    sort.values_out = memory(count * 4);
    if (!(flags & HOTSORT_SORT_ARGSORT))
      sort.values_in = in_place ? sort.values_out : memory(count * 4);
    if (flags & HOTSORT_SORT_COUNT_ON_DEVICE) sort.device_count = memory(4);
    return sort;
  }

  static constexpr uint32_t kSortFlags[] = {0, HOTSORT_SORT_COUNT_ON_DEVICE, HOTSORT_SORT_ARGSORT,
                                            HOTSORT_SORT_ARGSORT | HOTSORT_SORT_NO_KEY_OUTPUT};
  MockVulkan vulkan_;
  Sorter sorter_;

 private:
  static HotSortMemory& scratch_of(auto& problem) { return problem.scratch; }
  static HotSortMemory& scratch_of(HotSortSegmentedSort& problem) {
    return const_cast<HotSortSort*>(problem.sort)->scratch;
  }

  void check_pushed() {
    const auto [kernel, fresh] = kernels_.try_emplace(vulkan_.bound);
    if (fresh) kernel->second = gen::reflect(vulkan_.spirv.at(vulkan_.bound));
    for (const gen::PushMember& member : kernel->second.push) {
      if (member.bytes != 8) continue;
      uint64_t address = 0;
      std::memcpy(&address, &vulkan_.pushed.at(member.offset / 4), 8);
      const auto array = sizes_.find(address >> 36 << 36);
      ASSERT_TRUE(array != sizes_.end() && address + 4 <= array->first + array->second)
          << "Push byte " << member.offset << " holds 0x" << std::hex << address;
      ++checked_;
    }
  }

  std::map<uint64_t, uint64_t> sizes_;
  std::map<VkPipeline, gen::Reflection> kernels_;
  size_t checked_ = 0;
};

TEST_F(Addresses, OfSortsCanBeLoadedFrom) {
  for (const uint32_t count : kCounts) {
    for (const uint32_t flags : kSortFlags) {
      record([&](int in_place) { return sort(count, flags, in_place); }, hotsort_sort_scratch_bytes,
             hotsort_record_sort);
    }
  }
}

TEST_F(Addresses, OfSegmentedSortsCanBeLoadedFrom) {
  for (const uint32_t count : kCounts) {
    for (const uint32_t flags : kSortFlags) {
      for (uint32_t layout = 0; layout <= HOTSORT_SEGMENTS_ROWS; ++layout) {
        HotSortSort wholes[2];
        const auto make = [&](int in_place) {
          wholes[in_place] = sort(count, flags, in_place);
          HotSortSegmentedSort sort{sizeof sort, 0, &wholes[in_place], layout, 10};
          if (layout == HOTSORT_SEGMENTS_ROWS) sort.row_length = count / 10;
          if (layout != HOTSORT_SEGMENTS_ROWS) sort.begins = memory(44);
          if (layout == HOTSORT_SEGMENTS_BEGINS_AND_ENDS) sort.ends = memory(40);
          return sort;
        };
        record(make, hotsort_segmented_sort_scratch_bytes, hotsort_record_segmented_sort);
      }
    }
  }
}

TEST_F(Addresses, OfRunTablesCanBeLoadedFrom) {
  for (const uint32_t count : kCounts) {
    record(
        [&](int) {
          return HotSortRunTable{
              sizeof(HotSortRunTable),       0, count, 0, 1, 0, memory(count * 4),
              memory(2 * sizeof(HotSortRun))};
        },
        hotsort_run_table_scratch_bytes, hotsort_record_run_table);
  }
}

TEST_F(Addresses, OfTopKCanBeLoadedFrom) {
  constexpr uint32_t kRows = 3;
  for (const uint32_t length : kCounts) {
    for (const uint32_t k : {1, 100}) {
      for (const uint32_t flags :
           {0, int{HOTSORT_TOP_K_NO_KEY_OUTPUT}, int{HOTSORT_TOP_K_NO_INDEX_OUTPUT}}) {
        HotSortTopK top_k{sizeof top_k, flags, 0, k, kRows, length};
        top_k.images = std::bit_cast<VkDescriptorSet>(uint64_t{1});
        if (length <= 5000) {
          record([&](int) { return top_k; }, hotsort_top_k_images_scratch_bytes,
                 hotsort_record_top_k_images);
        }
        const auto with_buffers = [&](int) {
          top_k.keys_in = memory(kRows * length * 4);
          if (flags != HOTSORT_TOP_K_NO_KEY_OUTPUT) top_k.keys_out = memory(kRows * k * 4);
          if (flags != HOTSORT_TOP_K_NO_INDEX_OUTPUT) top_k.indices_out = memory(kRows * k * 4);
          return top_k;
        };
        record(with_buffers, hotsort_top_k_scratch_bytes, hotsort_record_top_k);
      }
    }
  }
}

TEST_F(Addresses, OfJobQueuesCanBeLoadedFrom) {
  for (const uint32_t count : kCounts) {
    HotSortJobQueue queue{sizeof queue, 10, 0, 0, 0, count, count};
    VkDeviceSize bytes = 0;
    hotsort_job_queue_bytes(sorter_.get(), &queue, &bytes);
    queue.memory = memory(bytes);
    hotsort_record_job_queue_reset(sorter_.get(), vulkan_.commands(), &queue);
    hotsort_record_job_queue_drain(sorter_.get(), vulkan_.commands(), &queue, 1);
  }
}

// Short rows on images needed no scratch in release 1.0, whose manual says so.
TEST_F(Addresses, AreNotDemandedOfAnAppThatGivesImagesNoScratch) {
  HotSortTopK top_k{sizeof top_k, 0, 0, 1, 3, 8};
  top_k.images = std::bit_cast<VkDescriptorSet>(uint64_t{1});
  record([&](int) { return top_k; }, hotsort_top_k_images_scratch_bytes,
         hotsort_record_top_k_images);
  vulkan_.on_dispatch = [] {};
  EXPECT_EQ(hotsort_record_top_k_images(sorter_.get(), vulkan_.commands(), 1, &top_k),
            HOTSORT_SUCCESS);
}

}  // namespace
}  // namespace hotsort::test
