// With bindings: the pick, the app's descriptor sets, and what a record call refuses.
#include <gmock/gmock.h>

#include <bit>

#include "gen/support/error.h"
#include "runtime/core/slots.h"
#include "tests/support/lavapipe.h"
#include "tests/support/mock_vulkan.h"

namespace hotsort::test {
namespace {

using gen::Addressing;
using testing::HasSubstr;

// Stands in for the app's allocator of sets.
struct Sets {
  std::vector<VkDescriptorSet> given;
  size_t calls = 0;
  bool exhausted = false;
} sets;

const VkDescriptorSet* give_sets(void* /*user*/, VkCommandBuffer /*commands*/,
                                 VkDescriptorSetLayout /*layout*/, uint32_t count) {
  ++sets.calls;
  sets.given.clear();
  for (uint64_t set = 1; set <= count; ++set)
    sets.given.push_back(std::bit_cast<VkDescriptorSet>(set));
  return sets.exhausted ? nullptr : sets.given.data();
}

HotSortMemory in_buffer(uint64_t buffer, VkDeviceSize offset, VkDeviceSize bytes) {
  return {std::bit_cast<VkBuffer>(buffer), offset, bytes};
}

class BindingsRecording : public testing::Test {
 protected:
  BindingsRecording() {
    sets = {};
    device_.get_sets = give_sets;
    device_.enabled_features = 0;
  }

  static std::string bundle_with(const std::vector<Addressing>& addressings) {
    return make_bundle({{test_config("generic/subgroup8"), test_config("generic/portable")},
                        {"u32"},
                        {"sort"},
                        {"radix"},
                        addressings});
  }
  HotSortTarget open(const std::vector<Addressing>& addressings = {Addressing::kBindings}) {
    const std::string bundle = bundle_with(addressings);
    auto target = sized<HotSortTarget>();
    if (sorter_.open(device_, bundle.data(), bundle.size()) == HOTSORT_SUCCESS)
      sorter_.target(target);
    return target;
  }
  // Each of its arrays begins a buffer, which is numbered from `first`.
  static HotSortSort sort_in(uint64_t first, uint32_t count = 100'000) {
    HotSortSort sort =
        hotsort_sort_in_place(0, count, in_buffer(first, 0, count * uint64_t{4}), {});
    sort.scratch = in_buffer(first + 1, 0, 1 << 30);
    return sort;
  }
  std::string record(const std::vector<HotSortSort>& sorts) {
    vulkan_.recorded_commands = 0;
    const HotSortResult result =
        sorter_.record(vulkan_.commands(), sorts.data(), static_cast<uint32_t>(sorts.size()));
    EXPECT_EQ(vulkan_.recorded_commands > 0, result == HOTSORT_SUCCESS);
    return result == HOTSORT_SUCCESS ? "recorded" : vulkan_.messages.back();
  }

  MockVulkan vulkan_;
  HotSortDevice device_ = vulkan_.made_device();
  Sorter sorter_;
};

TEST_F(BindingsRecording, IsPickedOnlyWhereAddressesAreNot) {
  const std::vector both = {Addressing::kAddresses, Addressing::kBindings};
  vulkan_.device = {
      .max_lanes = 0, .int64 = false, .addresses = false, .api_version = VK_API_VERSION_1_1};
  const HotSortTarget plain = open(both);
  EXPECT_STREQ(plain.config_name, "generic/portable");
  EXPECT_GT(plain.storage_buffers, 0);
  EXPECT_EQ(plain.features, 0);
  EXPECT_EQ(plain.extension_count, 0);
  EXPECT_EQ(sorter_.buffer_usage(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  open({Addressing::kAddresses});
  EXPECT_THAT(vulkan_.messages.back(), HasSubstr("run hotsort-gen with --addressing=bindings"));

  vulkan_.device = {};
  device_.enabled_features = HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS;
  EXPECT_STREQ(open(both).config_name, "generic/subgroup8");
  device_.enabled_features = HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS;
  EXPECT_EQ(open(both).storage_buffers, 0);
}

TEST_F(BindingsRecording, NeedsSetsAndEnoughStorageBuffers) {
  vulkan_.device.storage_buffers = 2;
  open();
  EXPECT_THAT(vulkan_.messages.back(),
              HasSubstr("storage buffers in a stage, but the device has 2"));
  vulkan_.device = {};
  device_.get_sets = nullptr;
  open();
  EXPECT_THAT(vulkan_.messages.back(), HasSubstr("get_sets is null"));
}

TEST_F(BindingsRecording, AsksOnceForJustTheSetsThatItWrites) {
  open();
  const size_t allocations = vulkan_.allocations;
  EXPECT_EQ(record({sort_in(1), sort_in(3)}), "recorded");
  EXPECT_EQ(sets.calls, 1);
  EXPECT_THAT(vulkan_.written_sets, testing::UnorderedElementsAreArray(sets.given));
  EXPECT_EQ(vulkan_.allocations, allocations);

  sets.exhausted = true;
  EXPECT_THAT(record({sort_in(1)}), HasSubstr("get_sets did not give"));
}

TEST_F(BindingsRecording, TellsBuffersApart) {
  open();
  EXPECT_EQ(record({sort_in(9), sort_in(1), sort_in(5), sort_in(3)}), "recorded");
  EXPECT_THAT(record({sort_in(9), sort_in(1), sort_in(5), sort_in(2)}),
              HasSubstr("Problem 3: keys_out overlaps scratch of problem 1"));
  HotSortSort sort = sort_in(1);
  sort.keys_out = in_buffer(1, 4, 400'000);
  EXPECT_THAT(record({sort}), HasSubstr("keys_out overlaps keys_in"));
  sort.keys_out = in_buffer(0, 1 << 20, 400'000);
  EXPECT_EQ(record({sort}), "With bindings, keys_out must name its buffer.");
}

TEST_F(BindingsRecording, KeepsToTheRangeOfABinding) {
  open();
  HotSortSort far = sort_in(1);
  far.keys_in.offset = far.keys_out.offset = (uint64_t{5} << 32) + 4;
  EXPECT_EQ(record({far}), "recorded");
  EXPECT_THAT(record({sort_in(1, 40'000'000)}),
              HasSubstr("bytes, but maxStorageBufferRange is 134217728"));
}

// As for WebGPU, with three addresses that may be in the first one, two and two slots.
TEST(Slots, ThatMustNotOverlapTakeInTheirNeighbours) {
  const runtime::Abilities device{.binding_bytes = 1 << 20, .takes_wgsl = true};
  const auto fill = [&](const std::vector<std::pair<uint64_t, uint64_t>>& places) -> std::string {
    runtime::Call call;
    format::Dispatch dispatch{.push_words = 6};
    uint32_t* word = dispatch.push;
    for (const auto& [buffer, offset] : places) {
      call.add({.name = "it", .bytes = 300, .address = offset, .buffer = buffer});
      const uint64_t address = call.in_plan(call.arrays().back());
      *word++ = static_cast<uint32_t>(address);
      *word++ = static_cast<uint32_t>(address >> 32);
    }
    const uint16_t masks[format::kMaxPushWords] = {1, 0, 3, 0, 3};
    runtime::Slots slots;
    if (fill_slots({}, device, call, masks, dispatch, slots) != HOTSORT_SUCCESS) return "refused";
    return concat(join(std::vector(dispatch.push, word)), " in ", slots.bindings[0].begin, "..",
                  slots.bindings[0].end);
  };
  EXPECT_EQ(fill({{7, 260}, {7, 260}, {8, 4}}), "4, 0, 4, 0, 4, 1 in 256..560");
  EXPECT_EQ(fill({{7, 600}, {7, 0}, {7, 300}}), "600, 0, 0, 0, 300, 0 in 0..900");
  EXPECT_EQ(fill({{7, 0}, {7, 512}, {7, 512}}), "0, 0, 0, 1, 0, 1 in 0..300");
  EXPECT_EQ(fill({{7, 0}, {8, 0}, {9, 0}}), "refused");
}

}  // namespace
}  // namespace hotsort::test
