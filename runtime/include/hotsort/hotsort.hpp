// An owning C++ handle over hotsort.h. It adds no behaviour; see that header for the meanings.
#ifndef HOTSORT_HOTSORT_HPP
#define HOTSORT_HOTSORT_HPP

#include <hotsort/hotsort.h>

#include <memory>

namespace hotsort {

// A zeroed struct of the C API with its `size` set: `auto sort = hotsort::sized<HotSortSort>();`
template <class Struct>
Struct sized() {
  Struct value{};
  value.size = sizeof value;
  return value;
}

class Sorter {
 public:
  HotSortResult create(const HotSortSorterInfo& info) {
    HotSortSorter* made = nullptr;
    const HotSortResult result = hotsort_create_sorter(&info, &made);
    handle_.reset(made);
    return result;
  }

  HotSortResult open(const HotSortDevice& device, const void* bundle, size_t bundle_bytes) {
    HotSortSorter* made = nullptr;
    const HotSortResult result = hotsort_open_sorter(&device, bundle, bundle_bytes, &made);
    handle_.reset(made);
    return result;
  }

  const HotSortSorter* get() const { return handle_.get(); }

  HotSortResult target(HotSortTarget& target) const {
    return hotsort_sorter_target(get(), &target);
  }
  VkBufferUsageFlags buffer_usage(uint32_t operations = 0) const {
    return hotsort_buffer_usage(get(), operations);
  }

  HotSortResult record_self_test(VkCommandBuffer commands, const HotSortMemory& verdict) const {
    return hotsort_record_self_test(get(), commands, &verdict);
  }

  HotSortResult scratch_bytes(const HotSortSort& sort, VkDeviceSize& bytes) const {
    return hotsort_sort_scratch_bytes(get(), &sort, &bytes);
  }
  HotSortResult record(VkCommandBuffer commands, const HotSortSort* sorts,
                       uint32_t count = 1) const {
    return hotsort_record_sort(get(), commands, count, sorts);
  }

  HotSortResult scratch_bytes(const HotSortSegmentedSort& sort, VkDeviceSize& bytes) const {
    return hotsort_segmented_sort_scratch_bytes(get(), &sort, &bytes);
  }
  HotSortResult record(VkCommandBuffer commands, const HotSortSegmentedSort* sorts,
                       uint32_t count = 1) const {
    return hotsort_record_segmented_sort(get(), commands, count, sorts);
  }

  HotSortResult scratch_bytes(const HotSortRunTable& table, VkDeviceSize& bytes) const {
    return hotsort_run_table_scratch_bytes(get(), &table, &bytes);
  }
  HotSortResult record(VkCommandBuffer commands, const HotSortRunTable* tables,
                       uint32_t count = 1) const {
    return hotsort_record_run_table(get(), commands, count, tables);
  }

  HotSortResult scratch_bytes(const HotSortScan& scan, VkDeviceSize& bytes) const {
    return hotsort_scan_scratch_bytes(get(), &scan, &bytes);
  }
  HotSortResult record(VkCommandBuffer commands, const HotSortScan* scans,
                       uint32_t count = 1) const {
    return hotsort_record_scan(get(), commands, count, scans);
  }

  HotSortResult scratch_bytes(const HotSortSelect& select, VkDeviceSize& bytes) const {
    return hotsort_select_scratch_bytes(get(), &select, &bytes);
  }
  HotSortResult record(VkCommandBuffer commands, const HotSortSelect* selects,
                       uint32_t count = 1) const {
    return hotsort_record_select(get(), commands, count, selects);
  }

  HotSortResult scratch_bytes(const HotSortUnique& unique, VkDeviceSize& bytes) const {
    return hotsort_unique_scratch_bytes(get(), &unique, &bytes);
  }
  HotSortResult record(VkCommandBuffer commands, const HotSortUnique* uniques,
                       uint32_t count = 1) const {
    return hotsort_record_unique(get(), commands, count, uniques);
  }

  HotSortResult record(VkCommandBuffer commands, const HotSortGather* gathers,
                       uint32_t count = 1) const {
    return hotsort_record_gather(get(), commands, count, gathers);
  }

  HotSortResult scratch_bytes(const HotSortTopK& top_k, VkDeviceSize& bytes) const {
    return hotsort_top_k_scratch_bytes(get(), &top_k, &bytes);
  }
  HotSortResult record(VkCommandBuffer commands, const HotSortTopK* top_ks,
                       uint32_t count = 1) const {
    return hotsort_record_top_k(get(), commands, count, top_ks);
  }

  VkDescriptorSetLayout top_k_set_layout() const { return hotsort_top_k_set_layout(get()); }
  HotSortResult images_scratch_bytes(const HotSortTopK& top_k, VkDeviceSize& bytes) const {
    return hotsort_top_k_images_scratch_bytes(get(), &top_k, &bytes);
  }
  HotSortResult record_images(VkCommandBuffer commands, const HotSortTopK* top_ks,
                              uint32_t count = 1) const {
    return hotsort_record_top_k_images(get(), commands, count, top_ks);
  }

  HotSortResult queue_bytes(const HotSortJobQueue& queue, VkDeviceSize& bytes) const {
    return hotsort_job_queue_bytes(get(), &queue, &bytes);
  }
  HotSortResult record_reset(VkCommandBuffer commands, const HotSortJobQueue& queue) const {
    return hotsort_record_job_queue_reset(get(), commands, &queue);
  }
  HotSortResult record_drain(VkCommandBuffer commands, const HotSortJobQueue& queue,
                             uint32_t rounds) const {
    return hotsort_record_job_queue_drain(get(), commands, &queue, rounds);
  }

 private:
  struct Destroy {
    void operator()(HotSortSorter* sorter) const { hotsort_destroy_sorter(sorter); }
  };
  std::unique_ptr<HotSortSorter, Destroy> handle_;
};

}  // namespace hotsort

#endif  // HOTSORT_HOTSORT_HPP
