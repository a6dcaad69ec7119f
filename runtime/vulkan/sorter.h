#pragma once

#include "runtime/vulkan/program.h"

struct HotSortSorter : hotsort::runtime::Sorter {
  HotSortTarget target;
  HotSortGetSets get_sets;
  hotsort::runtime::Device device;
  hotsort::runtime::Program programs[hotsort::runtime::kOperationCount];

  const hotsort::runtime::Program& program(hotsort::format::Operation operation) const {
    return programs[static_cast<uint32_t>(operation)];
  }
};
