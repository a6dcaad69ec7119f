// What a second graphics API would do: give the core plain abilities, and take its steps.
#include <gtest/gtest.h>

#include <fstream>

#include "runtime/core/operations/operations.h"
#include "runtime/core/selection.h"
#include "runtime/core/steps.h"

namespace hotsort::runtime {
namespace {

TEST(Core, PicksATargetAndTurnsSortsIntoSteps) {
  std::ifstream file(SOURCE_FOLDER "/tests/release/1.0/bundle.hsb", std::ios::binary);
  const std::string bundle(std::istreambuf_iterator<char>(file), {});
  HotSortTargetInfo info{sizeof info, 0, bundle.data(), bundle.size()};
  info.value_bytes = 4;
  Selection selection;
  ASSERT_EQ(selection.read(&info), HOTSORT_SUCCESS);
  Abilities device{.features = ~0U,
                   .invocations = 128,
                   .shared_bytes = 16384,
                   .grid = {65535, 65535, 65535},
                   .lanes = 4,
                   .subgroup_operations = ~0U};
  EXPECT_EQ(selection.pick(device), HOTSORT_ERROR_DEVICE_UNFIT);
  device.lanes = 8;
  ASSERT_EQ(selection.pick(device), HOTSORT_SUCCESS);
  EXPECT_STREQ(selection.describe().config_name, "release-1.0");

  Sorter sorter = selection.sorter(0);
  ReadyPlan& ready = sorter.plans[static_cast<uint32_t>(format::Operation::kSort)];
  ASSERT_EQ(selection.find_plan(format::Operation::kSort, "radix", ready.plan), HOTSORT_SUCCESS);
  const std::vector<PushLayout> no_addresses(ready.ready_kernels = ready.plan.kernel_count());
  ready.push = no_addresses.data();

  HotSortSort sorts[2] = {};
  for (uint64_t address = 0; HotSortSort & sort : sorts) {
    sort = {sizeof sort, 0, 10'000};
    sort.keys_in = sort.keys_out = {VK_NULL_HANDLE, address += 1 << 20, 40'000};
    sort.values_in = sort.values_out = {VK_NULL_HANDLE, address += 1 << 20, 40'000};
    sort.scratch.offset = address += 1 << 20;
    ASSERT_EQ(scratch_bytes(&sorter, kSort, &sort, &sort.scratch.bytes), HOTSORT_SUCCESS);
  }
  std::string steps;
  const Backend backend{
      &steps, [](void*, const HotSortMemory& memory) { return memory.offset; },
      [](void* steps, format::Barrier) { *static_cast<std::string*>(steps) += '|'; },
      [](void* steps, const format::Dispatch&, const Call& call, const Slots&) {
        *static_cast<std::string*>(steps) += call.scratch.offset == 3 << 20 ? 'a' : 'b';
      }};
  ASSERT_EQ(give_steps(sorter, kSort, backend, 2, sorts), HOTSORT_SUCCESS);
  // A clear and a histogram; then a count, a scan and a scatter for each of four digits.
  EXPECT_EQ(steps, "ab|ab|ab|ab|ab|ab|ab|ab|ab|ab|ab|ab|ab|ab");
}

}  // namespace
}  // namespace hotsort::runtime
