// Any bytes as a bundle, through the C API on a mock device: selection, a sorter, and each
// operation's scratch size and recording.
//
// The length and the checksum are made right first, or no mutation would get past them. The device
// and the requests are drawn from the same bytes, from the end, where seeds keep a section for it.
#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <bit>

#include "runtime/format/bundle.h"
#include "tests/support/mock_vulkan.h"
#include "tests/support/require.h"

namespace hotsort::test {
namespace {

constexpr uint32_t kMaxProblems = 3;

void reseal(std::vector<char>& bundle) {
  const auto words = static_cast<uint32_t>(bundle.size() / 4);
  if (words < format::kHeaderWords) return;
  std::memcpy(&bundle[20], &words, sizeof words);
  const uint64_t sum = format::checksum({&bundle[16], words - format::kChecksumEnd});
  std::memcpy(&bundle[8], &sum, sizeof sum);
}

// An app that mostly keeps the rules, so that its calls get as far as the plans.
class App {
 public:
  App(const uint8_t* data, size_t size) : choices_(data, size) {}

  void use(std::string_view bundle, const format::Target& wanted) {
    choose_device(wanted);
    const HotSortTargetInfo target_info = choose_target(bundle, wanted);
    HotSortTarget target{sizeof target};
    succeeds(hotsort_pick_target(&target_info, &target));

    HotSortSorterInfo info = vulkan_.sorter_info(target_info);
    info.get_sets = [](void*, VkCommandBuffer, VkDescriptorSetLayout,
                       uint32_t count) -> const VkDescriptorSet* {
      static std::vector<VkDescriptorSet> sets;
      sets = std::vector<VkDescriptorSet>(
          count);  // Anew, so that the sanitizer sees a read of one more.
      return sets.data();
    };
    if (rarely()) info.max_count = count();
    if (rarely()) info.flags = below(32);
    if (rarely()) info.algorithm = choices_.PickValueInArray({"auto", "bitonic", "radix"});
    if (rarely()) vulkan_.failing_allocation = vulkan_.allocations + below(64);
    if (succeeds(hotsort_create_sorter(&info, &sorter_))) use_sorter(target_info.value_bytes != 0);
    hotsort_destroy_sorter(sorter_);
    require(vulkan_.live.empty(), "Nothing outlives the sorter.");
  }

 private:
  uint32_t below(uint32_t end) { return choices_.ConsumeIntegralInRange<uint32_t>(0, end - 1); }
  bool rarely() { return below(32) == 31; }
  uint32_t count() {
    const uint32_t unused_bits = below(32);
    return choices_.ConsumeIntegral<uint32_t>() >> unused_bits;
  }
  uint32_t flags(uint32_t last) { return below(rarely() ? last * 4 : last * 2); }

  // Each array has a buffer of its own. A mock buffer's handle is its address.
  HotSortMemory memory(bool needed = true) {
    if (below(256) == 255) return {nullptr, choices_.ConsumeIntegral<uint64_t>(), count()};
    if (!needed) return {};
    constexpr uint64_t kBytes = uint64_t{1} << 40;
    return {std::bit_cast<VkBuffer>(++buffers_ * kBytes), 0, kBytes};
  }

  bool succeeds(HotSortResult result) {
    const bool failed = result != HOTSORT_SUCCESS;
    require(vulkan_.messages.size() == (failed ? 1 : 0), "A failure has one message, and only it.");
    require(!failed || vulkan_.recorded_commands == 0, "A failed call records nothing.");
    vulkan_.messages.clear();
    vulkan_.recorded_commands = 0;
    return !failed;
  }

  void choose_device(const format::Target& wanted) {
    MockDevice& device = vulkan_.device;
    if (rarely()) device.vendor_id = wanted.vendor_id;
    if (rarely()) device.device_id = count();
    if (rarely()) device.invocations = count();
    if (rarely()) device.shared_bytes = count();
    if (rarely()) device.max_lanes = rarely() ? 0 : 32;
    if (rarely()) device.api_version = VK_MAKE_API_VERSION(0, 1, below(4), 0);
    if (rarely()) device.subgroup_operations = below(256);
    device.can_require_lanes = !rarely();
    device.int64 = !rarely();
    device.addresses = !rarely();
  }

  HotSortTargetInfo choose_target(std::string_view bundle, const format::Target& wanted) {
    HotSortTargetInfo info = vulkan_.target_info(bundle);
    info.key_type = wanted.key_bits == 16   ? HOTSORT_KEY_F16
                    : wanted.key_bits == 64 ? HOTSORT_KEY_F64
                                            : HOTSORT_KEY_F32;
    info.value_bytes = wanted.value_bytes;
    for (const format::Plan plan : wanted.plans()) {
      if (plan.operation >= format::Operation::kEnd) continue;
      info.operations |= 1U << static_cast<uint32_t>(plan.operation) >> 1;
    }
    if (rarely()) info.operations = below(256);
    if (rarely()) info.flags = HOTSORT_TARGET_PORTABLE;
    if (rarely()) info.config_name = wanted.name;
    if (rarely()) info.enabled_features = below(16);
    return info;
  }

  HotSortSort sort(bool values) {
    HotSortSort sort{sizeof sort, flags(HOTSORT_SORT_SLAB_ORDER), count(),
                     rarely() ? below(12) : 0};
    sort.keys_in = memory();
    sort.keys_out = below(2) == 0 ? sort.keys_in : memory();
    sort.values_in = memory(values);
    sort.values_out = below(2) == 0 ? sort.values_in : memory(values);
    sort.scratch = memory();
    sort.device_count = memory(sort.flags & HOTSORT_SORT_COUNT_ON_DEVICE);
    sort.typical_count = count();
    if (sort.flags & HOTSORT_SORT_BIT_RANGE) {
      sort.low_bit = below(33);
      sort.high_bit = sort.low_bit + below(33);
    }
    sort.value_bits = below(34);
    return sort;
  }

  HotSortSegmentedSort segmented_sort(const HotSortSort& whole) {
    HotSortSegmentedSort sort{sizeof sort, flags(HOTSORT_SEGMENTED_LOCAL_POSITIONS), &whole,
                              below(5), count()};
    if (sort.layout == HOTSORT_SEGMENTS_ROWS) {
      sort.row_length = count();
      sort.row_stride = count();
    }
    sort.begins = memory(sort.layout != HOTSORT_SEGMENTS_ROWS);
    sort.ends = memory(sort.layout == HOTSORT_SEGMENTS_BEGINS_AND_ENDS);
    sort.device_segment_count = memory(sort.flags & HOTSORT_SEGMENTED_COUNT_ON_DEVICE);
    return sort;
  }

  HotSortRunTable run_table() {
    HotSortRunTable table{sizeof table, flags(HOTSORT_RUN_TABLE_MATCHES), count(), below(33)};
    table.high_bit = table.low_bit + below(HOTSORT_MAX_FIELD_BITS + 2);
    table.keys = memory();
    table.table = memory();
    table.scratch = memory();
    table.device_count = memory(table.flags & HOTSORT_RUN_TABLE_COUNT_ON_DEVICE);
    if (below(2) == 1) table.match_value = choices_.ConsumeIntegral<uint64_t>();
    table.same_mask = count();
    table.differ_mask = count();
    return table;
  }

  HotSortScan scan() {
    HotSortScan scan{sizeof scan, flags(HOTSORT_SCAN_INCLUSIVE), count(), count()};
    scan.words_in = memory();
    scan.sums_out = below(2) == 0 ? scan.words_in : memory();
    scan.scratch = memory();
    scan.device_count = memory(scan.flags & HOTSORT_SCAN_COUNT_ON_DEVICE);
    scan.total_out = memory(below(2) == 0);
    scan.grid_out = memory(scan.workgroup_size != 0);
    return scan;
  }

  HotSortSelect select(bool values) {
    HotSortSelect select{sizeof select, flags(HOTSORT_SELECT_POSITIONS), count(), count()};
    select.keep = memory();
    select.keys_in = memory();
    select.keys_out = memory();
    select.values_in = memory(values);
    select.values_out = memory(values);
    select.positions_out = memory(select.flags & HOTSORT_SELECT_POSITIONS);
    select.scratch = memory();
    select.device_count = memory(select.flags & HOTSORT_SELECT_COUNT_ON_DEVICE);
    select.count_out = memory(below(2) == 0);
    select.grid_out = memory(select.workgroup_size != 0);
    return select;
  }

  HotSortUnique unique() {
    HotSortUnique unique{sizeof unique, flags(HOTSORT_UNIQUE_NO_BOUNDARY_OUTPUT), count(), count()};
    if (unique.flags & HOTSORT_UNIQUE_BIT_RANGE) {
      unique.low_bit = below(33);
      unique.high_bit = unique.low_bit + below(33);
    }
    unique.keys_in = memory();
    unique.keys_out = memory();
    unique.boundaries_out = memory();
    unique.scratch = memory();
    unique.device_count = memory(unique.flags & HOTSORT_UNIQUE_COUNT_ON_DEVICE);
    unique.count_out = memory(below(2) == 0);
    unique.grid_out = memory(unique.workgroup_size != 0);
    return unique;
  }

  void use_gather() {
    HotSortGather gather{sizeof gather, flags(HOTSORT_GATHER_COUNT_ON_DEVICE), count(),
                         rarely() ? count() : below(9) * 4};
    gather.elements_in = memory();
    gather.elements_in.bytes = count();
    gather.indices = memory();
    gather.elements_out = memory();
    gather.device_count = memory(gather.flags & HOTSORT_GATHER_COUNT_ON_DEVICE);
    succeeds(hotsort_record_gather(sorter_, vulkan_.commands(), 1, &gather));
  }

  HotSortTopK top_k() {
    HotSortTopK top_k{sizeof top_k,
                      flags(HOTSORT_TOP_K_LENGTHS_ON_DEVICE),
                      rarely() ? below(10) : 0,
                      count(),
                      count(),
                      count()};
    if (rarely()) top_k.row_stride = count();
    top_k.keys_in = memory();
    top_k.keys_out = memory();
    top_k.indices_out = memory();
    top_k.row_lengths = memory(top_k.flags & HOTSORT_TOP_K_LENGTHS_ON_DEVICE);
    top_k.scratch = memory();
    if (!rarely()) top_k.images = std::bit_cast<VkDescriptorSet>(uint64_t{1});
    return top_k;
  }

  void use_job_queue() {
    HotSortJobQueue queue{sizeof queue, 1 + count(), count(), below(34) * 4, below(34), count()};
    queue.round_sort_count = below(2) == 1 ? count() : queue.max_sort_count;
    queue.sort_flags =
        below(16) & (rarely() ? ~0U : HOTSORT_SORT_DESCENDING | HOTSORT_SORT_TIES_BY_VALUE);
    queue.memory = memory();
    queue.user = &queue;
    if (!rarely()) {
      queue.bind_kind = [](void* user, VkCommandBuffer, uint32_t kind) {
        require(kind < static_cast<HotSortJobQueue*>(user)->kind_count, "A kind is the app's.");
      };
    }
    VkDeviceSize bytes = 0;
    succeeds(hotsort_job_queue_bytes(sorter_, &queue, &bytes));
    succeeds(hotsort_record_job_queue_reset(sorter_, vulkan_.commands(), &queue));
    succeeds(hotsort_record_job_queue_drain(sorter_, vulkan_.commands(), &queue, 1 + below(2)));
  }

  // Sizes a few problems from make(index), and records them in one call.
  template <class Make, class Size, class Record>
  void call(Make make, Size scratch_bytes, Record record) {
    std::array<decltype(make(0)), kMaxProblems> problems{};
    const uint32_t problem_count = 1 + below(kMaxProblems);
    bool sized = true;
    for (uint32_t index = 0; index < problem_count; ++index) {
      problems[index] = make(index);
      VkDeviceSize bytes = 0;
      sized &= succeeds(scratch_bytes(sorter_, &problems[index], &bytes));
    }
    const bool recorded =
        succeeds(record(sorter_, vulkan_.commands(), problem_count, problems.data()));
    require(sized || !recorded, "What has no scratch size is not recorded.");
  }

  void use_sorter(bool values) {
    const HotSortMemory verdict = memory();
    succeeds(hotsort_record_self_test(sorter_, vulkan_.commands(), &verdict));
    call([&](uint32_t) { return sort(values); }, hotsort_sort_scratch_bytes, hotsort_record_sort);
    std::array<HotSortSort, kMaxProblems> wholes{};
    call([&](uint32_t index) { return segmented_sort(wholes[index] = sort(values)); },
         hotsort_segmented_sort_scratch_bytes, hotsort_record_segmented_sort);
    call([&](uint32_t) { return run_table(); }, hotsort_run_table_scratch_bytes,
         hotsort_record_run_table);
    call([&](uint32_t) { return top_k(); }, hotsort_top_k_scratch_bytes, hotsort_record_top_k);
    hotsort_top_k_set_layout(sorter_);
    call([&](uint32_t) { return top_k(); }, hotsort_top_k_images_scratch_bytes,
         hotsort_record_top_k_images);
    use_job_queue();
    call([&](uint32_t) { return scan(); }, hotsort_scan_scratch_bytes, hotsort_record_scan);
    call([&](uint32_t) { return select(values); }, hotsort_select_scratch_bytes,
         hotsort_record_select);
    call([&](uint32_t) { return unique(); }, hotsort_unique_scratch_bytes, hotsort_record_unique);
    use_gather();
  }

  FuzzedDataProvider choices_;
  MockVulkan vulkan_;
  HotSortSorter* sorter_ = nullptr;
  uint64_t buffers_ = 0;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  format::Bundle bundle;
  bundle.open(data, size);

  // A block of exactly this size, so that the sanitizer sees a read of one byte more.
  std::vector<char> sealed(data, data + size);
  reseal(sealed);
  bundle.open(sealed.data(), size);
  const auto targets = bundle.targets();
  App(data, size).use({sealed.data(), size}, targets != nullptr ? *targets : format::Target());
  return 0;
}

}  // namespace hotsort::test
