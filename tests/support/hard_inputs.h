#pragma once

#include "tools/operations/sort/case.h"

namespace hotsort::test {

// The inputs that break a sort which takes the subgroup size for granted. A workgroup takes `tile`
// elements. Values are positions.
inline void check_lane_patterns(const tools::Gpu& gpu, const tools::ReadySorter& sorter,
                                size_t tile) {
  const tools::ElementType& type = sorter.spec.type;
  std::vector<tools::SortCase> jobs;
  const auto add = [&](size_t count, uint64_t (*key)(size_t)) {
    // Beyond a block, the bitonic sort gives this same order only through ties by value.
    const bool by_value = sorter.spec.algorithm == "bitonic" && count > sorter.target.block_count;
    jobs.push_back({type.key->id, tools::Column::generate(type.key_bytes(), count, key),
                    tools::Column::generate(type.value_bytes, count, std::identity()),
                    by_value ? uint32_t{HOTSORT_SORT_TIES_BY_VALUE} : 0});
  };
  for (const size_t count : {size_t{33}, size_t{65}, tile + 1}) {
    add(count, [](size_t) -> uint64_t { return 7; });
    add(count, [](size_t i) -> uint64_t { return i / 32 & 1; });
  }
  if (sorter.target.slab_lanes <= 8)
    add(4096, [](size_t i) -> uint64_t { return (255 - i % 256) * 0x01010101; });
  tools::check_sorts(gpu, sorter, jobs);
}

}  // namespace hotsort::test
