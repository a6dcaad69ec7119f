// The renderer's use of HotSort.
#pragma once

#include <hotsort/hotsort.hpp>

#include "gpu.h"

// What the device must have on. Ask before making it.
HotSortTarget pick_sort_target(const Gpu& gpu);

// What the cull shader fills, in any order.
struct VisibleList {
  uint32_t capacity;
  HotSortMemory count;    // One word, which the host never reads.
  HotSortMemory depths;   // A float for each point.
  HotSortMemory indices;  // Its place in the cloud.
};

// Sorts a list in place, farthest first.
class DepthSort {
 public:
  DepthSort(Gpu& gpu, const VisibleList& list, bool ties_by_value);
  void record(VkCommandBuffer commands) const;

  const char* config_name() const { return target_.config_name; }

 private:
  void create_sorter(const Gpu& gpu, uint32_t max_count, uint32_t target_flags);
  bool passes_self_test(Gpu& gpu) const;

  HotSortTarget target_ = hotsort::sized<HotSortTarget>();
  hotsort::Sorter sorter_;
  HotSortSort sort_ = hotsort::sized<HotSortSort>();
};
